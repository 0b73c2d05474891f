#include <cmath>

#include "models/pe/math.hpp"
#include "tests/rig.hpp"

namespace wafersim {
namespace {

using testing::ElementsAre;

Word apply_op(Op op, Word a, Word b = 0, Word scalar = 0) {
  // The vector form must agree with the scalar one.
  std::array<Word, 19> all_a{};
  std::array<Word, 19> all_b{};
  all_a.fill(a);
  all_b.fill(b);
  info_of(op).apply(all_a.data(), all_a.data(), all_b.data(), scalar, all_a.size());
  const Word result = info_of(op).apply_one(a, b, scalar);
  EXPECT_THAT(all_a, testing::Each(result)) << info_of(op).name;
  return result;
}

TEST(Alu, WrapsShiftsAndCountsSixteenBitIntegers) {
  EXPECT_EQ(apply_op(Op::kAdd16, 0xffff, 2), 1);
  EXPECT_EQ(apply_op(Op::kSub16, 1, 2), 0xffff);
  EXPECT_EQ(apply_op(Op::kAnd16, 0b110, 0b011), 0b010);
  EXPECT_EQ(apply_op(Op::kOr16, 0b110, 0b011), 0b111);
  EXPECT_EQ(apply_op(Op::kXor16, 0b110, 0b011), 0b101);
  EXPECT_EQ(apply_op(Op::kSll16, 0x8001, 1), 2);
  EXPECT_EQ(apply_op(Op::kSlr16, 0x8000, 3), 0x1000);
  EXPECT_EQ(apply_op(Op::kSar16, 0x8000, 3), 0xf000);
  EXPECT_EQ(apply_op(Op::kClz, 0x0100), 7);
  EXPECT_EQ(apply_op(Op::kCtz, 0x0100), 8);
  EXPECT_EQ(apply_op(Op::kPopcnt, 0xf00f), 8);
}

TEST(Alu, ComputesHalvesByIeeeRules) {
  EXPECT_EQ(to_half(1), 0x3c00);
  // 2049 lies halfway between two halves, and goes to the even one.
  EXPECT_EQ(apply_op(Op::kFaddh, to_half(2048), to_half(1)), to_half(2048));
  EXPECT_EQ(apply_op(Op::kFsubh, to_half(1), to_half(3)), 0xc000);
  EXPECT_EQ(apply_op(Op::kFmulh, to_half(256), to_half(256)), 0x7c00);
  // (1 + 2^-10)^2 - (1 + 2^-9) is 2^-20, which rounding the product first would lose.
  EXPECT_EQ(apply_op(Op::kFmach, 0xbc02, 0x3c01, 0x3c01), 0x0010);
  EXPECT_EQ(apply_op(Op::kFnegh, 0x3c00), 0xbc00);
  EXPECT_EQ(apply_op(Op::kFabsh, 0xbc00), 0x3c00);
  EXPECT_EQ(apply_op(Op::kFmaxh, 0xbc00, 0x3c00), 0x3c00);
  EXPECT_EQ(apply_op(Op::kFnormh, to_half(12)), to_half(1.5));
  EXPECT_EQ(apply_op(Op::kFscaleh, to_half(12), 0xfffe), to_half(3));
}

TEST(Alu, ComputesSinglesWithOneRoundingAndOneNan) {
  const Word just_over_one = to_word(1 + 0x1p-23F);
  EXPECT_EQ(apply_op(Op::kFmacs, to_word(-1 - 0x1p-22F), just_over_one, just_over_one),
            to_word(0x1p-46F));
  EXPECT_EQ(apply_op(Op::kFsubs, to_word(INFINITY), to_word(INFINITY)), 0x7fc0'0000);
  EXPECT_EQ(apply_op(Op::kFmuls, to_word(3), to_word(-2)), to_word(-6));
  EXPECT_EQ(apply_op(Op::kFnegs, to_word(3)), to_word(-3));
  EXPECT_EQ(apply_op(Op::kFabss, to_word(-3)), to_word(3));
  EXPECT_EQ(apply_op(Op::kFmaxs, to_word(-3), to_word(2)), to_word(2));
  EXPECT_EQ(apply_op(Op::kFnorms, to_word(-40)), to_word(-1.25));
  EXPECT_EQ(apply_op(Op::kFscales, to_word(3), 4), to_word(48));
  EXPECT_EQ(apply_op(Op::kFaddhs, to_word(4096), to_half(1)), to_word(4097));
  EXPECT_EQ(apply_op(Op::kFmachs, to_word(1), to_half(300), to_half(300)), to_word(90'001));
}

TEST(Alu, ConvertsBetweenTypes) {
  EXPECT_EQ(apply_op(Op::kFh2s, 0x3e00), to_word(1.5));
  EXPECT_EQ(apply_op(Op::kFs2h, to_word(1.5)), 0x3e00);
  EXPECT_EQ(apply_op(Op::kFh2xp16, to_half(-2.75)), 0xfffe);
  EXPECT_EQ(apply_op(Op::kXp162fh, 0xfffe), 0xc000);
  EXPECT_EQ(apply_op(Op::kFs2xp16, to_word(1e9)), 0x7fff);
  EXPECT_EQ(apply_op(Op::kXp162fs, 0xfffe), to_word(-2));
}

// One PE with `words`, which holds 1 to 400 as integers, and `out`, which holds zeros.
struct Vectors : testing::Test {
  void run(const std::function<void(Pe&)>& body) {
    rig.build({1, 1});
    words = rig.program({}).allocate<Word>("words", 400, 16);
    out = rig.program({}).allocate<Word>("out", 400, 16);
    rig.start_with({}, [&](Pe& pe) -> Task {
      std::ranges::copy(counting(400), pe.edit(words).begin());
      body(pe);
      return {};
    });
    rig.run_tiles();
  }
  static std::int64_t cycles_of(Pe& pe, const Instruction& instruction) {
    const Cycles start = pe.true_time();
    pe.compute(instruction);
    return (pe.true_time() - start).count();
  }
  [[nodiscard]] std::vector<Word> first_of(Array<Word> array, int count) const {
    const auto all = rig.contents({}, array);
    return {all.begin(), all.begin() + count};
  }

  Rig rig;
  Array<Word> words;
  Array<Word> out;
};

struct ChipWidths {
  const char* machine;
  std::array<std::int64_t, 5> cycles;
};

class Simd : public Vectors, public testing::WithParamInterface<ChipWidths> {};

TEST_P(Simd, TakesItsSetUpPlusTheLengthOverTheChipsWidth) {
  rig = Rig(GetParam().machine);
  rig.config.pe.costs.vector_setup = 10_cycles;
  std::vector<std::int64_t> cycles;
  run([&](Pe& pe) {
    for (const Op op : {Op::kFaddh, Op::kFadds, Op::kFmaxh, Op::kFmaxs, Op::kFmacs}) {
      cycles.push_back(cycles_of(pe, {op, out.dsd(0, 64), words.dsd(0, 64), Scalar{}}) - 10);
    }
  });
  EXPECT_THAT(cycles, testing::ElementsAreArray(GetParam().cycles));
}

INSTANTIATE_TEST_SUITE_P(Chips, Simd,
                         testing::Values(ChipWidths{"wse2-sim", {16, 32, 64, 64, 64}},
                                         ChipWidths{"wse3-sim", {8, 16, 8, 16, 64}}));

TEST_F(Vectors, HalveTheirRateWhenBothSourcesReadOneBankGroup) {
  run([&](Pe& pe) {
    EXPECT_EQ(cycles_of(pe, {Op::kFmacs, out.dsd(0, 100), out.dsd(0, 100), words.dsd(1, 100)}),
              100);
    EXPECT_EQ(cycles_of(pe, {Op::kFmacs, out.dsd(0, 100), out.dsd(0, 100), words.dsd(2, 100)}),
              200);
  });
}

TEST_F(Vectors, LoseWidthAtSomeStrides) {
  std::vector<std::int64_t> cycles;
  run([&](Pe& pe) {
    for (const std::int8_t stride : std::to_array<std::int8_t>({0, 1, 2, 4, 7, 8, 9})) {
      cycles.push_back(cycles_of(pe, {Op::kMov16, out.dsd(0, 40), words.dsd(0, 40, stride)}));
    }
  });
  EXPECT_THAT(cycles, ElementsAre(10, 10, 10, 20, 20, 40, 20));
}

TEST_F(Vectors, FollowNegativeStrides) {
  run([&](Pe& pe) { pe.compute({Op::kMov32, out.dsd(0, 3, 2), words.dsd(9, 3, -3)}); });
  EXPECT_THAT(first_of(out, 6), ElementsAre(10, 0, 7, 0, 4, 0));
}

TEST_F(Vectors, StepFromTheLastElementVisitedInEachOuterLoop) {
  // Element [l][k][j][i] is at 100 l + 20 k + j + 5 i.
  run([&](Pe& pe) {
    const MemoryDsd nest =
        words.dsd(0, 2, 5).repeated(2, 1 - 5).repeated(2, 20 - 6).repeated(2, 100 - 26);
    pe.compute({Op::kMov32, out.dsd(), nest});
  });
  EXPECT_THAT(first_of(out, 17),
              ElementsAre(1, 6, 2, 7, 21, 26, 22, 27, 101, 106, 102, 107, 121, 126, 122, 127, 0));
}

TEST_F(Vectors, SeeTheirOwnEarlierResults) {
  run([&](Pe& pe) {
    const MemoryDsd sum = out.dsd(0, 100, 0);
    EXPECT_EQ(cycles_of(pe, {Op::kFadds, sum, sum, Scalar{to_word(2)}}), 200);
    pe.compute({Op::kMov32, words.dsd(1, 4), words.dsd(0, 4)});
  });
  EXPECT_EQ(first_of(out, 1)[0], to_word(200));
  EXPECT_THAT(first_of(words, 6), ElementsAre(1, 1, 1, 1, 1, 6));
}

TEST_F(Vectors, ResumeFromARegisterThatSavesItsAddress) {
  Cycles cycles;
  run([&](Pe& pe) {
    const Register dest{Register::File::kDest, 1};
    const Register source{Register::File::kSource0, 1};
    pe.load_register(dest, out.dsd(0, 2), true);
    pe.load_register(source, words.dsd(10, 2));
    const Cycles start = pe.true_time();
    std::vector<Word> visited;
    std::ignore = pe.map(words, words.dsd(0, 3, 2), [&](Word word) {
      visited.push_back(word);
      pe.compute({Op::kMov32, dest, source});
    });
    cycles = pe.true_time() - start;
    EXPECT_THAT(visited, ElementsAre(1, 3, 5));
  });
  EXPECT_THAT(first_of(out, 7), ElementsAre(11, 12, 11, 12, 11, 12, 0));
  const PeCosts& costs = rig.config.pe.costs;
  EXPECT_EQ(cycles, costs.register_load + (3 * (costs.map_step + costs.register_setup + 1_cycles)));
}

TEST_F(Vectors, LeaveMathAndRandomToTheMainThreadAtTheirCosts) {
  run([&](Pe& pe) {
    const PeCosts& costs = pe.costs();
    const Cycles start = pe.true_time();
    EXPECT_EQ(math_f32(pe, MathFunction::kSqrt, 9), 3);
    EXPECT_EQ(math_f16(pe, MathFunction::kInv, to_half(4)), to_half(0.25));
    EXPECT_FLOAT_EQ(math_f32(pe, MathFunction::kExp, 1), 2.7182818F);
    EXPECT_EQ(pow_f32(pe, 2, 10), 1024);
    EXPECT_LT(random_bits(pe, 3), 8);
    pe.store(out, 0, pe.load(words, 0));
    EXPECT_EQ(pe.true_time() - start, costs.sqrt + costs.divide + (3 * costs.transcendental) +
                                          costs.random + (2 * costs.memory_access));
  });
}

TEST_F(Vectors, DrawUniformAndNormalNumbersWithTheRightMoments) {
  run([&](Pe& pe) {
    constexpr int kDraws = 40'000;
    double uniform = 0;
    double half = 0;
    double squares = 0;
    for (int i = 0; i < kDraws; ++i) {
      uniform += random_f32(pe, 2, 4);
      half += from_half(random_f16(pe, -1, 1));
      squares += std::pow(random_normal_f32(pe), 2);
    }
    EXPECT_NEAR(uniform / kDraws, 3, 0.02);
    EXPECT_NEAR(half / kDraws, 0, 0.02);
    EXPECT_NEAR(squares / kDraws, 1, 0.04);
  });
}

}  // namespace
}  // namespace wafersim

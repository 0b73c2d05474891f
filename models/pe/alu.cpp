#include "models/pe/alu.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "models/engine/processor.hpp"

namespace wafersim {
namespace {

__extension__ using Half = _Float16;

constexpr Word kHalfSign = 0x8000;
constexpr Word kSingleSign = 0x8000'0000;

// A double holds any sum or product of halves closely enough for this to be the only rounding.
Word half(double value) {
  constexpr Word kNan = 0x7e00;
  return std::isnan(value) ? kNan : std::bit_cast<std::uint16_t>(static_cast<Half>(value));
}
double wide(Word word) { return static_cast<double>(std::bit_cast<Half>(low_half(word))); }

inline Word single(float value) {
  constexpr Word kNan = 0x7fc0'0000;
  return std::isnan(value) ? kNan : to_word(value);
}

int signed16(Word word) { return static_cast<std::int16_t>(word); }
Word wrap16(std::integral auto value) { return static_cast<std::uint16_t>(value); }
// Toward zero, and saturating.
Word integer16(double value) {
  using Limits = std::numeric_limits<std::int16_t>;
  return std::isnan(value)
             ? 0
             : wrap16(static_cast<int>(std::clamp<double>(value, Limits::min(), Limits::max())));
}
// Keeps the sign and the significand, which gives a magnitude in [1, 2).
double normalized(double value) {
  return std::isfinite(value) && value != 0 ? std::scalbn(value, -std::ilogb(value)) : value;
}
// The first operand wins between zeros of either sign.
double larger(double a, double b) { return std::isnan(a) || b > a ? b : a; }

template <auto Compute>
WAFERSIM_FOR_EACH_PROCESSOR void apply_to_all(MemoryWord* out, const MemoryWord* a,
                                              const MemoryWord* b, Word scalar, std::size_t count) {
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = Compute(a[i], b[i], scalar);
  }
}

struct Shape {
  int sources;
  int dest_bytes;
  int source0_bytes;
  int source1_bytes;
};
constexpr Shape kUnary16{1, 2, 2, 2};
constexpr Shape kBinary16{2, 2, 2, 2};
constexpr Shape kUnary32{1, 4, 4, 4};
constexpr Shape kBinary32{2, 4, 4, 4};
constexpr Shape kMixed{2, 4, 4, 2};
constexpr Shape kWidening{1, 4, 2, 2};
constexpr Shape kNarrowing{1, 2, 4, 4};

// Elements are computed from two sources and the scalar, whichever of them they use.
template <class Function>
constexpr Word compute(Word a, Word b, Word scalar) {
  if constexpr (std::invocable<Function, Word>) {
    return Function{}(a);
  } else if constexpr (std::invocable<Function, Word, Word>) {
    return Function{}(a, b);
  } else {
    return Function{}(a, b, scalar);
  }
}

template <class Function>
constexpr OpInfo entry(std::string_view name, Shape shape, int SimdWidths::* width,
                       Function /*function*/) {
  return {name,
          shape.sources,
          shape.dest_bytes,
          shape.source0_bytes,
          shape.source1_bytes,
          width,
          apply_to_all<compute<Function>>,
          compute<Function>};
}

constexpr auto kBasic16 = &SimdWidths::basic16;
constexpr auto kBasic32 = &SimdWidths::basic32;
constexpr auto kSpecial16 = &SimdWidths::special16;
constexpr auto kSpecial32 = &SimdWidths::special32;
constexpr auto kMultiply32 = &SimdWidths::multiply32;
constexpr auto kMove16 = [](Word a) { return wrap16(a); };
constexpr auto kMove32 = [](Word a) { return a; };

// In the order of Op.
constexpr std::array kOps{
    entry("mov16", kUnary16, kBasic16, kMove16),
    entry("add16", kBinary16, kBasic16, [](Word a, Word b) { return wrap16(a + b); }),
    entry("sub16", kBinary16, kBasic16, [](Word a, Word b) { return wrap16(a - b); }),
    entry("and16", kBinary16, kBasic16, [](Word a, Word b) { return wrap16(a & b); }),
    entry("or16", kBinary16, kBasic16, [](Word a, Word b) { return wrap16(a | b); }),
    entry("xor16", kBinary16, kBasic16, [](Word a, Word b) { return wrap16(a ^ b); }),
    entry("sll16", kBinary16, kSpecial32, [](Word a, Word b) { return wrap16(a << (b & 15U)); }),
    entry("slr16", kBinary16, kSpecial32, [](Word a, Word b) { return wrap16(a) >> (b & 15U); }),
    entry("sar16", kBinary16, kSpecial32,
          [](Word a, Word b) { return wrap16(signed16(a) >> (b & 15U)); }),
    entry("clz", kUnary16, kMultiply32,
          [](Word a) { return wrap16(std::countl_zero(low_half(a))); }),
    entry("ctz", kUnary16, kMultiply32,
          [](Word a) { return wrap16(std::countr_zero(low_half(a))); }),
    entry("popcnt", kUnary16, kMultiply32,
          [](Word a) { return wrap16(std::popcount(low_half(a))); }),
    entry("fmovh", kUnary16, kBasic16, kMove16),
    entry("faddh", kBinary16, kBasic16, [](Word a, Word b) { return half(wide(a) + wide(b)); }),
    entry("fsubh", kBinary16, kBasic16, [](Word a, Word b) { return half(wide(a) - wide(b)); }),
    entry("fmulh", kBinary16, kBasic16, [](Word a, Word b) { return half(wide(a) * wide(b)); }),
    entry("fmach", kBinary16, kBasic16,
          [](Word a, Word b, Word s) { return half(wide(a) + (wide(b) * wide(s))); }),
    entry("fnegh", kUnary16, kBasic16, [](Word a) { return wrap16(a ^ kHalfSign); }),
    entry("fabsh", kUnary16, kBasic16, [](Word a) { return wrap16(a & ~kHalfSign); }),
    entry("fmaxh", kBinary16, kSpecial16,
          [](Word a, Word b) { return half(larger(wide(a), wide(b))); }),
    entry("fnormh", kUnary16, kBasic16, [](Word a) { return half(normalized(wide(a))); }),
    entry("fscaleh", kBinary16, kBasic16,
          [](Word a, Word b) { return half(std::scalbn(wide(a), signed16(b))); }),
    entry("mov32", kUnary32, kBasic32, kMove32),
    entry("fmovs", kUnary32, kBasic32, kMove32),
    entry("fadds", kBinary32, kBasic32,
          [](Word a, Word b) { return single(to_float(a) + to_float(b)); }),
    entry("fsubs", kBinary32, kBasic32,
          [](Word a, Word b) { return single(to_float(a) - to_float(b)); }),
    entry("fmuls", kBinary32, kMultiply32,
          [](Word a, Word b) { return single(to_float(a) * to_float(b)); }),
    entry("fmacs", kBinary32, kMultiply32,
          [](Word a, Word b, Word s) {
            return single(std::fma(to_float(b), to_float(s), to_float(a)));
          }),
    entry("fnegs", kUnary32, kBasic32, [](Word a) { return a ^ kSingleSign; }),
    entry("fabss", kUnary32, kBasic32, [](Word a) { return a & ~kSingleSign; }),
    entry("fmaxs", kBinary32, kSpecial32,
          [](Word a, Word b) {
            return single(static_cast<float>(larger(to_float(a), to_float(b))));
          }),
    entry("fnorms", kUnary32, kBasic32,
          [](Word a) { return single(static_cast<float>(normalized(to_float(a)))); }),
    entry("fscales", kMixed, kBasic32,
          [](Word a, Word b) { return single(std::scalbn(to_float(a), signed16(b))); }),
    entry("faddhs", kMixed, kBasic32,
          [](Word a, Word b) { return single(to_float(a) + from_half(b)); }),
    entry("fmachs", kMixed, kBasic32,
          [](Word a, Word b, Word s) {
            return single(std::fma(from_half(b), from_half(s), to_float(a)));
          }),
    entry("fh2s", kWidening, kSpecial32, [](Word a) { return single(from_half(a)); }),
    entry("fs2h", kNarrowing, kSpecial32, [](Word a) { return half(to_float(a)); }),
    entry("fh2xp16", kUnary16, kSpecial16, [](Word a) { return integer16(wide(a)); }),
    entry("xp162fh", kUnary16, kSpecial16, [](Word a) { return half(signed16(a)); }),
    entry("fs2xp16", kNarrowing, kSpecial32, [](Word a) { return integer16(to_float(a)); }),
    entry("xp162fs", kWidening, kSpecial32,
          [](Word a) { return single(static_cast<float>(signed16(a))); }),
};

}  // namespace

constinit const std::array<OpInfo, kOps.size()> op_table = kOps;

Word to_half(float value) { return half(value); }

float from_half(Word half) { return static_cast<float>(wide(half)); }

}  // namespace wafersim

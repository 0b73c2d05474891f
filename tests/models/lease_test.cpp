#include <cstdlib>
#include <sstream>

#include "tests/child_process.hpp"
#include "tests/models/random_workload.hpp"
#include "tests/rig.hpp"

namespace wafersim {
namespace {

using Generator = std::string (*)(std::uint64_t seed, bool trains);

struct Batch {
  int seeds = 0;
  int finished = 0;
  // With trains off, and on.
  std::array<std::int64_t, 2> steps{};
};

// WAFERSIM_SEEDS sets the number of seeds in each batch, for a longer search.
void compare_batch(Generator run, int number, Batch& batch) {
  const char* wanted = std::getenv("WAFERSIM_SEEDS");
  batch.seeds = wanted != nullptr ? std::stoi(wanted) : 250;
  for (int i = 0; i < batch.seeds; ++i) {
    const std::uint64_t seed = (static_cast<std::uint64_t>(number) * 1'000'000) + i;
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    std::array<std::string, 2> observed;
    for (const std::size_t trains : {0U, 1U}) {
      std::string text;
      ASSERT_NO_THROW(text = in_child_process([&] { return run(seed, trains == 1); }));
      int status = 0;
      std::int64_t taken = 0;
      std::istringstream(text) >> status >> taken;
      batch.finished += status == 0 && trains == 1 ? 1 : 0;
      batch.steps[trains] += taken;
      observed[trains] = std::to_string(status) + text.substr(text.find('\n'));
    }
    ASSERT_EQ(observed[0], observed[1]);
  }
}

class RandomWorkloads : public testing::TestWithParam<std::tuple<Generator, int>> {};

TEST_P(RandomWorkloads, GiveTheSameResultsWithTrainsOnAndOff) {
  Batch batch;
  ASSERT_NO_FATAL_FAILURE(compare_batch(std::get<0>(GetParam()), std::get<1>(GetParam()), batch));
  // Otherwise the comparison would say little.
  EXPECT_GT(batch.finished, batch.seeds / 2);
  EXPECT_LT(batch.steps[1], batch.steps[0] * 9 / 10);
}

TEST(RandomLines, StopInTheSameStateAtALimitWithTrainsOnAndOff) {
  for (int number = 0; number < 3; ++number) {
    Batch batch;
    ASSERT_NO_FATAL_FAILURE(compare_batch(run_random_lines_cut_short, number, batch));
    EXPECT_LT(batch.finished, batch.seeds / 2);
  }
}

INSTANTIATE_TEST_SUITE_P(Batches, RandomWorkloads,
                         testing::Combine(testing::Values(run_random_workload, run_random_neighbors,
                                                          run_random_lines),
                                          testing::Range(0, 4)),
                         [](const auto& batch) { return std::to_string(batch.index); });

struct StreamShape {
  const char* name;
  const char* machine = "wse2-sim";
  bool multicast = false;
  bool chained = false;
  int source_work = 0;
  int sink_work = 0;
  int sink_delay = 0;
};

constexpr int kLast = 11;

Color color_into(const StreamShape& shape, int x) {
  return static_cast<Color>(shape.chained ? x % 2 : 0);
}

void route_stream(Rig& rig, const StreamShape& shape) {
  if (shape.chained) {
    for (int x = 1; x <= kLast; ++x) {
      rig.route_along_row(color_into(shape, x), x - 1, x);
    }
    return;
  }
  const PortSet onward = shape.multicast ? PortSet{Port::kEast, Port::kRamp} : PortSet{Port::kEast};
  rig.wafer().set_route({0, 0}, Color{0}, {{Port::kRamp}, {Port::kEast}});
  for (int x = 1; x <= kLast; ++x) {
    rig.wafer().set_route({x, 0}, Color{0},
                          {{Port::kWest}, x < kLast ? onward : PortSet{Port::kRamp}});
  }
}

// Sends `words` along a row of 12 PEs, and returns the steps that the simulator took.
std::string steps_of_stream(const StreamShape& shape, int words) {
  constexpr QueueId kQueue{4};
  Rig rig(shape.machine);
  const Wafer& wafer = rig.build({kLast + 1, 1});
  route_stream(rig, shape);
  Array<float> sum;
  for (int x = 0; x <= kLast; ++x) {
    const FabricIn in{color_into(shape, x), kQueue, words};
    const FabricOut out{color_into(shape, x + 1), kQueue, words};
    sum = rig.program({x, 0}).allocate<float>("sum", 1);
    Instruction instruction{Op::kFadds, sum.dsd(0, words, 0), in, Scalar{to_word(1)}};
    if (x == 0) {
      instruction.dest = out;
      instruction.source0 = Scalar{};
      instruction.work = Cycles{shape.source_work};
    } else if (x == kLast) {
      instruction.work = Cycles{shape.sink_work};
    } else if (shape.chained) {
      instruction.dest = out;
    }
    if (x == 0 || x == kLast || shape.multicast || shape.chained) {
      const Cycles delay{x == kLast ? shape.sink_delay : 0};
      rig.start_with({x, 0}, [instruction, delay](Pe& pe) -> Task {
        co_await pe.spend(delay);
        co_await pe.run(instruction);
      });
    }
  }
  rig.run_tiles();
  if (rig.contents({kLast, 0}, sum)[0] != (shape.chained ? kLast + 1.0F : 2.0F)) {
    throw Fault("the last word is wrong");
  }
  return std::to_string(wafer.steps());
}

class LeasedStream : public testing::TestWithParam<StreamShape> {};

TEST_P(LeasedStream, TakesNoMoreStepsForThirtyTimesTheWords) {
  const auto steps = [](int words) {
    return std::stoll(in_child_process([&] { return steps_of_stream(GetParam(), words); }));
  };
  EXPECT_LE(steps(30'000), steps(1000));
}

INSTANTIATE_TEST_SUITE_P(
    Shapes, LeasedStream,
    testing::Values(StreamShape{.name = "PointToPoint"},
                    StreamShape{.name = "LateSink", .sink_delay = 300},
                    StreamShape{.name = "SlowSource", .source_work = 2},
                    StreamShape{.name = "SlowSink", .sink_work = 2},
                    StreamShape{.name = "Multicast", .multicast = true},
                    StreamShape{
                        .name = "MulticastWithASlowBranch", .multicast = true, .sink_work = 3},
                    StreamShape{.name = "Chain", .chained = true},
                    StreamShape{.name = "ChainIntoASlowSink", .chained = true, .sink_work = 1},
                    StreamShape{.name = "SlowChainOnWse3",
                                .machine = "wse3-sim",
                                .chained = true,
                                .source_work = 1,
                                .sink_work = 4,
                                .sink_delay = 200}),
    [](const auto& shape) { return shape.param.name; });

}  // namespace
}  // namespace wafersim

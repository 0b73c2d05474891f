#include "tests/rig.hpp"

namespace wafersim {
namespace {

constexpr std::int64_t kBufferWords = 47'104 / 4;
constexpr Coord kFirst{0, 0};

class BufferColumns : public testing::TestWithParam<int> {};

// The PE never takes the copy's command, so the run ends when the host can push no more.
TEST_P(BufferColumns, OnTheWestTakeExactlyTheirCapacityBeforeTheHostStalls) {
  Rig rig("cs2");
  rig.config.memcpy.west_buf = GetParam();
  rig.config.pe.memory = Bytes{1 << 20};
  Wafer& wafer = rig.build({1, 1});
  Program& program = rig.program(kFirst);
  program.export_array("data", program.allocate<Word>("data", 40'000));
  program.export_function("stay_busy", [](Pe&) { return Task{}; });
  const RunOutcome outcome = rig.run_host([](Runtime& runtime) {
    runtime.launch("stay_busy", {}, {.nonblock = true});
    runtime.memcpy_h2d(runtime.get_id("data"), Tensor(40'000), runtime.whole_rectangle(), 40'000);
  });
  EXPECT_EQ(outcome.status, Status::kDeadlock);
  // The four links from the border hold four wavelets each.
  EXPECT_EQ(wafer.row(0).west().words_from_channel(), (GetParam() * kBufferWords) + 16);
}

TEST_P(BufferColumns, OnTheEastTakeExactlyTheirCapacityBeforeTheCoreStalls) {
  constexpr Color kOut{6};
  constexpr int kWords = 30'000;
  Rig rig("cs2");
  rig.config.memcpy.east_buf = GetParam();
  rig.build({1, 1}).add_stream(CommandKind::kD2h, kOut);
  rig.start_with(kFirst, [](Pe& pe) -> Task {
    pe.start({Op::kMov32, FabricOut{kOut, QueueId{2}, kWords}, Scalar{5}});
    return {};
  });
  std::int64_t sent_before_the_host_asks = 0;
  const Tensor back(kWords);
  const RunOutcome outcome = rig.run_host([&](Runtime& runtime) {
    runtime.sleep(Seconds{1e-3});
    sent_before_the_host_asks = rig.wafer().pe(kFirst).datapath().thread(2)->done();
    runtime.memcpy_d2h(back, kOut, runtime.whole_rectangle(), kWords);
  });
  ASSERT_EQ(outcome.status, Status::kOk) << outcome.message;
  // The output queue holds 6, and the router and the outlet 4 each.
  EXPECT_EQ(sent_before_the_host_asks, (GetParam() * kBufferWords) + 14);
  EXPECT_THAT(back.words(), testing::Each(5));
}

INSTANTIATE_TEST_SUITE_P(Counts, BufferColumns, testing::Values(0, 1, 2));

// A copy of 10,000 words queued behind a kernel of a million cycles.
struct BusyCore : testing::Test {
  static constexpr int kWords = 10'000;
  static constexpr double kChannelPeriod = 32 * 0.85 / 7;

  // From the kernel's end to the copy's.
  double cycles_left_with(int west_columns) {
    rig.config.memcpy.west_buf = west_columns;
    rig.build({1, 1});
    Program& program = rig.program(kFirst);
    program.export_array("data", program.allocate<Word>("data", kWords));
    program.export_function("work", [](Pe& pe) -> Task {
      co_await pe.spend(1'000'000_cycles);
      pe.unblock_cmd_stream();
    });
    const RunOutcome outcome = rig.run_host([](Runtime& runtime) {
      runtime.launch("work", {}, {.nonblock = true});
      runtime.memcpy_h2d(runtime.get_id("data"), Tensor(kWords), runtime.whole_rectangle(), kWords);
    });
    EXPECT_EQ(outcome.status, Status::kOk) << outcome.message;
    const PeCosts& costs = rig.config.pe.costs;
    return static_cast<double>((outcome.host.at(1).completed.value() -
                                outcome.host.at(0).completed.value() - costs.command -
                                costs.copy_end)
                                   .count());
  }

  Rig rig{"cs2"};
};

TEST_F(BusyCore, StallsTheChannelWhichThenRestartsWithLatency) {
  EXPECT_NEAR(cycles_left_with(0), 85'000 + ((kWords - 16) * kChannelPeriod), 20);
}

TEST_F(BusyCore, LeavesOnlyTheDrainingOfABufferThatHoldsTheWholeCopy) {
  EXPECT_NEAR(cycles_left_with(1), kWords, 10);
}

}  // namespace
}  // namespace wafersim

#include "tests/rig.hpp"

namespace wafersim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Host : testing::Test {
  // Two PEs, on which `scale` takes 1,000 cycles per column before it unblocks the stream.
  void SetUp() override {
    Wafer& wafer = rig.build({2, 1});
    Program& program = wafer.add_program();
    data = program.allocate<float>("data", 4);
    program.export_array("data", data);
    program.export_array("constant", program.allocate<Word>("constant", 1), Access::kReadOnly);
    program.export_function("scale", {ScalarType::kF32, ScalarType::kI16},
                            [this](Pe& pe, std::span<const Word> arguments) -> Task {
                              pe.store(data, static_cast<int>(arguments[1]),
                                       to_float(arguments[0]));
                              co_await pe.spend(Cycles{1000} * pe.at().x);
                              pe.unblock_cmd_stream();
                            });
    program.export_function("note", [this](Pe& pe) -> Task {
      noted.push_back(pe.true_time());
      pe.unblock_cmd_stream();
      return {};
    });
    program.export_function("forget", [](Pe&) { return Task{}; });
    for_each_coord(wafer.size(), [&](Coord at) { wafer.load(at, program); });
  }

  Rig rig{"cs2"};
  Array<float> data;
  std::vector<Cycles> noted;
};

TEST_F(Host, LaunchesWithArgumentsAndEachPeUnblocksItsOwnStream) {
  const RunOutcome outcome = rig.run_host([](Runtime& runtime) {
    runtime.launch("scale", {2.5F, std::int16_t{3}}, {.nonblock = true});
    runtime.launch("note");
  });
  ASSERT_EQ(outcome.status, Status::kOk) << outcome.message;
  EXPECT_THAT(rig.contents({1, 0}, data), ElementsAre(0, 0, 0, 2.5));
  ASSERT_EQ(noted.size(), 2);
  // The eastern PE got its first command a hop later, and worked longer.
  EXPECT_EQ(noted[1] - noted[0], Cycles{1 + 1000});
}

TEST_F(Host, ReturnsFromANonblockingCallAtOnceAndWaitsOnItsHandle) {
  const RunOutcome outcome = rig.run_host([](Runtime& runtime) {
    const TaskHandle task = runtime.launch("note", {}, {.nonblock = true});
    EXPECT_EQ(runtime.now(), 0_cycles);
    EXPECT_FALSE(runtime.is_task_done(task));
    runtime.task_wait(task);
    EXPECT_NEAR(microseconds(runtime.now(), runtime.config().fabric.clock), 200, 1);
    EXPECT_TRUE(runtime.is_task_done(task));
  });
  EXPECT_EQ(outcome.status, Status::kOk) << outcome.message;
  EXPECT_EQ(noted.size(), 2);
}

TEST_F(Host, CanPauseForASecondWithoutADeadlockOrAStep) {
  const RunOutcome outcome = rig.run_host([](Runtime& runtime) { runtime.sleep(Seconds{1}); });
  EXPECT_EQ(outcome.status, Status::kOk);
  EXPECT_EQ(outcome.cycles, 850'000'000_cycles);
  EXPECT_EQ(rig.wafer().steps(), 0);
}

TEST_F(Host, HangsBehindALaunchThatNeverUnblocks) {
  const RunOutcome outcome = rig.run_host([](Runtime& runtime) { runtime.launch("forget"); });
  EXPECT_EQ(outcome.status, Status::kDeadlock);
  EXPECT_FALSE(outcome.host[0].completed);
}

TEST_F(Host, RefusesBadCallsAndSendsNothing) {
  const RunOutcome outcome = rig.run_whole_driver([](Runtime& runtime) {
    const auto expect_fault = [](const char* message, auto call) {
      EXPECT_THAT(call, testing::ThrowsMessage<Fault>(HasSubstr(message)));
    };
    const SymbolId id = runtime.get_id("data");
    const Roi all = runtime.whole_rectangle();
    expect_fault("run is called before load", [&] { runtime.run(); });
    runtime.load();
    expect_fault("load is called between load and run", [&] { runtime.load(); });
    expect_fault("launch is called between load and run", [&] { runtime.launch("note"); });
    runtime.run();
    expect_fault("no program exports nose", [&] { runtime.launch("nose"); });
    expect_fault("data is not an exported function", [&] { runtime.launch("data"); });
    expect_fault("takes (f32, i16), but is given (i32)", [&] { runtime.launch("scale", {1}); });
    expect_fault("is not within the 2 x 1",
                 [&] { runtime.memcpy_h2d(id, Tensor(2), {{1, 0}, {2, 1}}, 1); });
    expect_fault("has 3 slots, but 2 x 1 x 1 elements need 2",
                 [&] { runtime.memcpy_h2d(id, Tensor(3), all, 1); });
    expect_fault("holds 4 elements", [&] { runtime.memcpy_d2h(Tensor(10), id, all, 5); });
    expect_fault("constant is read-only",
                 [&] { runtime.memcpy_h2d(runtime.get_id("constant"), Tensor(2), all, 1); });
    expect_fault("must be at least 1",
                 [&] { runtime.memcpy_h2d_stride(id, Tensor(2), all, 1, {0, 1}); });
    expect_fault("does not set color 4 aside",
                 [&] { runtime.memcpy_h2d(Color{4}, Tensor(2), all, 1); });
    runtime.stop();
    expect_fault("stop is called after stop", [&] { runtime.stop(); });
  });
  EXPECT_EQ(outcome.status, Status::kOk) << outcome.message;
  EXPECT_THAT(outcome.host, testing::IsEmpty());
}

TEST_F(Host, FailsADriverThatDoesNotStop) {
  const RunOutcome outcome = rig.run_whole_driver([](Runtime& runtime) { runtime.load(); });
  EXPECT_EQ(outcome.status, Status::kFailed);
  EXPECT_THAT(outcome.message, HasSubstr("without calling stop"));
}

}  // namespace
}  // namespace wafersim

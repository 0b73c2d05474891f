// Wavelets that go through routers ahead of time, because the PEs have promised to share no link.
#include <fmt/core.h>

#include <sstream>

#include "tests/child_process.hpp"
#include "tests/rig.hpp"

namespace wafersim {
namespace {

constexpr int kWidth = 40;

struct Sent {
  std::int64_t steps = 0;
  std::int64_t hops = 0;
};

// The first PE of a row sends two words to the last, of which the first only finds the way. Nobody
// waits for the second. The run ends `stay` after the launch.
Sent send_and_leave(bool trains, Seconds stay) {
  std::istringstream text(in_child_process([&] {
    Rig rig;
    rig.config.engine.trains = trains;
    rig.config.fabric.hop_latency = 20_cycles;
    rig.config.host.tcp_overhead = rig.config.host.call_overhead = {};
    Wafer& wafer = rig.build({kWidth, 1});
    wafer.always_run_in_blocks(1);
    rig.route_along_row(Color{0}, 0, kWidth - 1);
    for_each_coord(wafer.size(), [&](Coord at) {
      rig.program(at).export_function("go", [](Pe& pe) -> Task {
        pe.promise_to_share_no_link();
        for (int word = 0; word < 2 && pe.at().x == 0; ++word) {
          // No task runs this far ahead.
          co_await pe.spend(Cycles{1 << 21});
          co_await pe.run({Op::kMov32, FabricOut{Color{0}, QueueId{2}, 1}, Scalar{}});
          co_await pe.spend(10_cycles);
        }
        pe.unblock_cmd_stream();
      });
    });
    const RunOutcome outcome = rig.run_host([&](Runtime& runtime) {
      runtime.launch("go");
      runtime.sleep(stay);
    });
    return fmt::format("{} {}", wafer.steps(), outcome.wavelet_hops);
  }));
  Sent sent;
  text >> sent.steps >> sent.hops;
  return sent;
}

TEST(Flow, GoesNoFurtherThanTheEndOfTheRun) {
  const std::int64_t stepped = send_and_leave(false, {}).hops;
  EXPECT_LT(stepped, send_and_leave(false, Seconds{1e-5}).hops);
  EXPECT_EQ(send_and_leave(true, {}).hops, stepped);
}

TEST(Flow, TakesFewerStepsForTheSameHops) {
  const Sent stepped = send_and_leave(false, Seconds{1e-5});
  const Sent flowed = send_and_leave(true, Seconds{1e-5});
  EXPECT_EQ(flowed.hops, stepped.hops);
  EXPECT_LT(flowed.steps, stepped.steps - (kWidth / 4));
}

}  // namespace
}  // namespace wafersim

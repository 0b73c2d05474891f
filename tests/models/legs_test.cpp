// Launches that go in legs, in which some PEs are legs ahead of the others from the start.
#include <fmt/ranges.h>

#include "tests/child_process.hpp"
#include "tests/rig.hpp"

namespace wafersim {
namespace {

constexpr Color kEastward{0};
constexpr Color kSouthward{1};
// More than the queues between two neighbors hold.
constexpr int kBacklog = 25;
// No task runs this far ahead.
constexpr Cycles kLongWait{1 << 21};

Task send_in_leg(Pe& pe, Color color, Leg leg) {
  pe.begin_leg(leg);
  co_await pe.run({Op::kMov32, FabricOut{color, QueueId{2}, kBacklog}, Scalar{}});
}

// PE (0, 0) sends east in the last leg, and PE (2, 0) south in its column's, both before PE (0, 1)
// has made its promise. The receivers wait longer, and the southern one in its row's leg. Returns
// when each PE is done.
std::string times_done(bool trains, Cycles route_write, bool leaves_its_row = true) {
  return in_child_process([&] {
    Rig rig;
    rig.config.engine.trains = trains;
    rig.config.pe.costs.route_write = route_write;
    Wafer& wafer = rig.build({3, 2});
    wafer.always_run_in_blocks(1);
    rig.route_along_row(kEastward, 0, 1);
    wafer.set_route({2, 0}, kSouthward, {{Port::kRamp}, {Port::kSouth}});
    wafer.set_color_config({2, 1}, kSouthward, {.route = {}, .teardown = true});
    std::vector<std::int64_t> times(6);
    for_each_coord(wafer.size(), [&](Coord at) {
      const auto words = rig.program(at).allocate<Word>("words", kBacklog);
      rig.program(at).export_function("go", [&, words](Pe& pe) -> Task {
        co_await pe.spend(pe.at() == Coord{0, 1} ? kLongWait : Cycles{});
        pe.promise_to_go_in_legs();
        if (pe.at() == Coord{0, 0}) {
          co_await send_in_leg(pe, kEastward, Leg::kAnywhere);
        } else if (pe.at() == Coord{1, 0}) {
          pe.begin_leg(Leg::kAnywhere);
          co_await pe.spend(2 * kLongWait);
          co_await pe.run({Op::kMov32, words.dsd(), FabricIn{kEastward, QueueId{3}, kBacklog}});
        } else if (pe.at() == Coord{2, 0}) {
          co_await send_in_leg(pe, kSouthward, Leg::kColumn);
        } else if (pe.at() == Coord{2, 1}) {
          co_await pe.spend(2 * kLongWait);
          pe.begin_leg(leaves_its_row ? Leg::kColumn : Leg::kRow);
          const ColorConfig from_north{.route = {{Port::kNorth}, {Port::kRamp}}};
          co_await pe.set_color_config(kSouthward, from_north);
          co_await pe.leave_teardown(kSouthward);
          co_await pe.run({Op::kMov32, words.dsd(), FabricIn{kSouthward, QueueId{3}, kBacklog}});
        }
        pe.begin_leg(Leg::kAnywhere);
        times[wafer.size().index(pe.at())] = pe.true_time().count();
        pe.unblock_cmd_stream();
      });
    });
    const RunOutcome outcome = rig.run_host([](Runtime& runtime) { runtime.launch("go"); });
    return fmt::format("{} {}", outcome.message.empty() ? "done" : "stuck", fmt::join(times, " "));
  });
}

TEST(Legs, ChangeNoTime) {
  for (const Cycles route_write : {0_cycles, 1_cycles, 20_cycles}) {
    const std::string stepped = times_done(false, route_write);
    EXPECT_THAT(stepped, testing::StartsWith("done"));
    EXPECT_EQ(times_done(true, route_write), stepped);
  }
}

TEST(Legs, HangAPeThatWaitsForItsColumnBeforeItHasLeftItsRow) {
  EXPECT_THAT(times_done(false, 1_cycles, false), testing::StartsWith("done"));
  EXPECT_THAT(times_done(true, 1_cycles, false), testing::StartsWith("stuck"));
}

}  // namespace
}  // namespace wafersim

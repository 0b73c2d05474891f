// Transfers between neighbors: how a PE's ramps are shared, and what pipes save.
#include "tests/child_process.hpp"
#include "tests/models/probes.hpp"

namespace wafersim {
namespace {

constexpr Color kFromWest{0};
constexpr Color kFromEast{1};
constexpr Coord kMiddle{1, 0};

// Both neighbors send `words` to the PE between them. Returns when that has taken the last.
std::int64_t cycles_of_fan_in(int words) {
  Rig rig;
  rig.build({3, 1});
  rig.route_along_row(kFromWest, 0, 1);
  rig.route_along_row(kFromEast, 2, 1);
  Script().send(kFromWest, counting(words)).run_on(rig, {0, 0});
  Script().send(kFromEast, counting(words)).run_on(rig, {2, 0});
  constexpr TaskId kDone{25};
  Program& program = rig.program(kMiddle);
  const auto buffer = program.allocate<Word>("buffer", words);
  std::int64_t end = 0;
  program.bind_local_task(kDone, [&](Pe& pe) -> Task {
    end = pe.true_time().count();
    return {};
  });
  rig.start_with(kMiddle, [&](Pe& pe) -> Task {
    for (const Color color : {kFromWest, kFromEast}) {
      const FabricIn in{color, static_cast<QueueId>(2 + number(color)), words};
      pe.start({Op::kMov32, buffer.dsd(), in}, {.activate = kDone});
    }
    return {};
  });
  rig.run_tiles();
  return end;
}

TEST(Ramp, BringsOneWordPerCycleToTheDatapathWhateverTheColors) {
  const auto cycles = [](int words) {
    return std::stoll(in_child_process([&] { return std::to_string(cycles_of_fan_in(words)); }));
  };
  EXPECT_EQ(cycles(150) - cycles(50), 2 * 100);
}

TEST(Ramp, KeepsTheOrderOfOneColorThroughTwoOutputQueues) {
  Rig rig;
  rig.build({2, 1});
  rig.route_along_row(kFromWest, 0, 1);
  // The last words wait in both output queues, until the receiver begins.
  constexpr int kWords = 22;
  rig.start_with({0, 0}, [](Pe& pe) -> Task {
    for (Word word = 1; word <= kWords; ++word) {
      const FabricOut out{kFromWest, static_cast<QueueId>(3 - (word % 2)), 1};
      co_await pe.run({Op::kMov32, out, Scalar{word}});
    }
  });
  const auto buffer = rig.program({1, 0}).allocate<Word>("buffer", kWords);
  rig.start_with({1, 0}, [&](Pe& pe) -> Task {
    co_await pe.spend(100_cycles);
    co_await pe.run({Op::kMov32, buffer.dsd(), FabricIn{kFromWest, QueueId{2}, kWords}});
  });
  rig.run_tiles();
  EXPECT_EQ(rig.contents({1, 0}, buffer), counting(kWords));
}

TEST(Pipe, LetsBothRoutersSleep) {
  constexpr int kWords = 200;
  Rig rig;
  Wafer& wafer = rig.build({2, 1});
  rig.route_along_row(kFromWest, 0, 1);
  Script().send(kFromWest, counting(kWords)).run_on(rig, {0, 0});
  Arrivals got;
  listen(rig, {1, 0}, kFromWest, got);
  rig.run_tiles();
  EXPECT_EQ(got.cycles, every(1, first_arrival(1), kWords));
  EXPECT_EQ(wafer.engine().wavelet_hops, kWords);
  // Each PE steps once for each word, and so would each router.
  EXPECT_LT(wafer.steps(), (2 * kWords) + 20);
}

}  // namespace
}  // namespace wafersim

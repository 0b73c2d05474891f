#include <gmock/gmock.h>

#include <vector>

#include "models/engine/wheel.hpp"
#include "models/fabric/beat.hpp"
#include "models/io/timeline.hpp"

namespace wafersim {
namespace {

using testing::ElementsAre;
using testing::Pair;

std::vector<std::pair<std::int64_t, unsigned>> drain(Wheel& wheel) {
  std::vector<std::pair<std::int64_t, unsigned>> steps;
  for (Cycles due = wheel.next_due(); due != kNever; due = wheel.next_due()) {
    wheel.run(due, [&](Wheel::Batch batch) {
      wheel.step_each(batch, [&](ActorId actor, Cycles now) {
        steps.emplace_back(now.count(), number(actor));
        return kNever;
      });
    });
  }
  return steps;
}

TEST(Wheel, RunsActorsByCycleAndThenByIdOnceEach) {
  Wheel wheel(1'000'000);
  wheel.wake(ActorId{999'999}, 3_cycles);
  wheel.wake(ActorId{7}, 1'000'000'000_cycles);
  wheel.wake(ActorId{5}, 3_cycles);
  wheel.wake(ActorId{5}, 3_cycles);
  wheel.wake(ActorId{6}, 256_cycles);
  wheel.wake(ActorId{6}, kNever);
  EXPECT_THAT(drain(wheel),
              ElementsAre(Pair(3, 5), Pair(3, 999'999), Pair(256, 6), Pair(1'000'000'000, 7)));
}

TEST(RoundRobin, TakesTheNextContenderAfterTheLastWinner) {
  RoundRobin turn;
  const Bits contenders = bit(0) | bit(5) | bit(63);
  const std::array winners{turn.pick(contenders), turn.pick(contenders), turn.pick(contenders),
                           turn.pick(contenders)};
  EXPECT_THAT(winners, ElementsAre(0, 5, 63, 0));
}

TEST(Beat, HoldsUntilASlowerFeedHasUsedUpItsLead) {
  // Word i arrives at 3i, and would be taken at 10 + i.
  const Forecast feed{.ring = {}, .tail = {.next = 0_cycles, .period = 3_cycles}};
  EXPECT_EQ(steady_acts({10_cycles, 1_cycles}, {&feed, 1}, true), 6);
  EXPECT_EQ(steady_acts({0_cycles, 3_cycles}, {&feed, 1}, false), kUnbounded);
  // Nothing holds the second word back until 13.
  EXPECT_EQ(steady_acts({10_cycles, 3_cycles}, {&feed, 1}, false), 1);
}

TEST(Timeline, CountsWordsAtAFractionalPeriod) {
  Timeline timeline;
  const Ticks period{5 * kTicksPerCycle / 2};
  timeline.append({to_ticks(10_cycles), period, 4});
  timeline.append({to_ticks(100_cycles), period, 1});
  // The words pass in cycles 10, 13, 15, 18 and 100.
  EXPECT_EQ(timeline.count_before(10_cycles), 0);
  EXPECT_EQ(timeline.count_before(13_cycles), 1);
  EXPECT_EQ(timeline.count_before(16_cycles), 3);
  EXPECT_EQ(timeline.count_before(100_cycles), 4);
  EXPECT_EQ(to_cycle(timeline.from(3).start), 18_cycles);
  EXPECT_EQ(timeline.from(5).words, 0);
}

}  // namespace
}  // namespace wafersim

#include "tests/models/probes.hpp"

namespace wafersim {
namespace {

using enum Port;
using testing::ElementsAre;

constexpr Color kSwitched{2};
constexpr SwitchCommand kAdvance{Opcode::kAdvance};

TEST(ControlWord, PutsItsFieldsWhereTheHardwareDoes) {
  // Task 31, ADVANCE with NOCE, RESET without, and six times NOP with NOCE.
  const auto word = ControlWord::commands({kAdvance, {Opcode::kReset, false}});
  EXPECT_EQ(word.word(),
            (31U << 16U) | (1U << 22U) | (1U << 24U) | (2U << 25U) | 0b1001'0010'0100'1001U);
  EXPECT_EQ(word.popped().word(), ControlWord::commands({{Opcode::kReset, false}}).word());
  EXPECT_EQ(ControlWord::task(40, 0xbeef).word(), (40U << 16U) | 0xbeefU);
}

TEST(Switch, KeepsAnUnnamedSideFromThePositionBeforeAndSkipsInvalidOnes) {
  Switch turning{.positions = {{{.tx = kNorth}, {}, {.rx = kRamp}}}};
  const Route base{{kSouth}, {kRamp, kNorth}};
  ASSERT_TRUE(turning.advance());
  EXPECT_EQ(turning.route(base), (Route{{kSouth}, {kNorth}}));
  ASSERT_TRUE(turning.advance());
  EXPECT_EQ(turning.route(base), (Route{{kRamp}, {kNorth}}));
  EXPECT_FALSE(turning.advance());
  turning.ring = true;
  EXPECT_TRUE(turning.advance());
  EXPECT_EQ(turning.route(base), base);
}

TEST(Switch, PopsByItsMode) {
  const auto pops = [](PopMode mode) {
    Switch turning{.positions = {{{.tx = kNorth}}}, .pop = mode};
    // The second ADVANCE has nowhere to go.
    return std::array{turning.execute(Opcode::kAdvance), turning.execute(Opcode::kAdvance),
                      turning.execute(Opcode::kNop), turning.execute(Opcode::kReset)};
  };
  EXPECT_THAT(pops(PopMode::kNoPop), ElementsAre(false, false, false, false));
  EXPECT_THAT(pops(PopMode::kAlways), ElementsAre(true, true, true, true));
  EXPECT_THAT(pops(PopMode::kOnAdvance), ElementsAre(true, false, false, false));
  EXPECT_THAT(pops(PopMode::kOnAdvanceOrNop), ElementsAre(true, false, true, false));
}

TEST(Switch, SendsTheControlWaveletByTheOldPositionAndLaterDataByTheNew) {
  Rig rig;
  Wafer& wafer = rig.build({2, 2});
  wafer.set_color_config(
      {0, 0}, kSwitched,
      {.route = {{kRamp}, {kEast}}, .switching = {.positions = {{{.tx = kSouth}}}, .ring = true}});
  wafer.set_route({1, 0}, kSwitched, {{kWest}, {kRamp}});
  wafer.set_route({0, 1}, kSwitched, {{kNorth}, {kRamp}});
  const auto turn = ControlWord::task(40, 77, Opcode::kAdvance);
  Script()
      .send(kSwitched, {1})
      .control(kSwitched, turn)
      .send(kSwitched, {2})
      .control(kSwitched, ControlWord::commands({kAdvance}))
      .send(kSwitched, {3})
      .run_on(rig, {0, 0});
  Arrivals east;
  Arrivals south;
  listen(rig, {1, 0}, kSwitched, east);
  listen(rig, {0, 1}, kSwitched, south);
  rig.program({1, 0}).bind_control_task(TaskId{40}, [&](Pe&, Word argument) -> Task {
    east.words.push_back(argument);
    return {};
  });
  rig.run_tiles();
  EXPECT_THAT(east.words, ElementsAre(1, 77, 3));
  EXPECT_THAT(east.cycles, ElementsAre(first_arrival(1), first_arrival(1) + 4));
  EXPECT_THAT(south.words, ElementsAre(2));
  EXPECT_THAT(south.cycles, ElementsAre(first_arrival(1) + 2));
}

TEST(Switch, LetsTheSendersOfARowTakeTurns) {
  Rig rig;
  Wafer& wafer = rig.build({4, 1});
  for (int x = 0; x < 3; ++x) {
    wafer.set_color_config(
        {x, 0}, kSwitched,
        {.route = {{x == 0 ? kRamp : kWest}, {kEast}},
         .switching = {.positions = {{{.rx = kRamp}}}, .ring = true, .pop = PopMode::kOnAdvance}});
    // All are ready at once, but each output queue waits until its ramp is opened.
    Script()
        .send(kSwitched, counting(3, static_cast<Word>(1 + (3 * x))))
        .control(kSwitched, ControlWord::commands({kAdvance, kAdvance}))
        .run_on(rig, {x, 0});
  }
  wafer.set_route({3, 0}, kSwitched, {{kWest}, {kRamp}});
  Arrivals got;
  listen(rig, {3, 0}, kSwitched, got);
  rig.run_tiles();
  EXPECT_EQ(got.words, counting(9));
}

TEST(Switch, AdvancesAfterTheLastWaveletOfADescriptorThatAsksForIt) {
  Rig rig;
  Wafer& wafer = rig.build({2, 1});
  wafer.set_color_config(
      {0, 0}, kSwitched,
      {.route = {{kRamp}, {kEast}}, .switching = {.positions = {{{.tx = kRamp}}}}});
  wafer.set_route({1, 0}, kSwitched, {{kWest}, {kRamp}});
  rig.start_with({0, 0}, [](Pe& pe) -> Task {
    const FabricOut out{
        .color = kSwitched, .queue = QueueId{2}, .extent = 40, .advance_switch = true};
    co_await pe.run({Op::kMov32, out, Scalar{1}});
    co_await pe.run({Op::kMov32, FabricOut{kSwitched, QueueId{2}, 1}, Scalar{2}});
  });
  Arrivals east;
  Arrivals own;
  listen(rig, {1, 0}, kSwitched, east);
  listen(rig, {0, 0}, kSwitched, own);
  rig.run_tiles();
  EXPECT_EQ(east.words, std::vector<Word>(40, 1));
  EXPECT_THAT(own.words, ElementsAre(2));
}

// The words that pass, of 0 to 11, each sent with its own value as its index.
std::vector<Word> passed_by(Filter filter) {
  std::vector<Word> words;
  for (std::uint16_t i = 0; i < 12; ++i) {
    if (passes(filter, join_halves(i, 0), false)) {
      words.push_back(i);
    }
  }
  return words;
}

TEST(Filter, PassesARangeOrPartOfEachCount) {
  const CounterFilter two_of_four{.max_counter = 1, .limit = 3, .count_data = true};
  EXPECT_THAT(passed_by(RangeFilter{3, 5}), ElementsAre(3, 4, 5));
  EXPECT_THAT(passed_by(two_of_four), ElementsAre(0, 1, 4, 5, 8, 9));
  EXPECT_THAT(passed_by(SparseCounterFilter{two_of_four}),
              ElementsAre(0, 1, 4, 5, 6, 7, 8, 9, 10, 11));
  EXPECT_THAT(passed_by(SparseCounterFilter{two_of_four, 5}), ElementsAre(0, 1, 4, 5, 10, 11));
}

TEST(Filter, PassesAFilteredControlWaveletOnlyAtTheMaximum) {
  CounterFilter filter{.max_counter = 1, .limit = 2, .count_control = true, .filter_control = true};
  const std::array passed{filter.passes(0, true), filter.passes(0, true), filter.passes(0, true)};
  EXPECT_THAT(passed, ElementsAre(false, true, false));
}

TEST(Filter, GatesTheRampButNotTheForwarding) {
  Rig rig;
  Wafer& wafer = rig.build({3, 1});
  wafer.set_route({0, 0}, kSwitched, {{kRamp}, {kEast}});
  wafer.set_color_config({1, 0}, kSwitched,
                         {.route = {{kWest}, {kRamp, kEast}},
                          .filter = CounterFilter{.counter = 2, .limit = 2, .count_data = true}});
  wafer.set_route({2, 0}, kSwitched, {{kWest}, {kRamp}});
  Script().send(kSwitched, counting(8)).run_on(rig, {0, 0});
  Arrivals middle;
  Arrivals last;
  listen(rig, {1, 0}, kSwitched, middle);
  listen(rig, {2, 0}, kSwitched, last);
  rig.run_tiles();
  EXPECT_THAT(middle.words, ElementsAre(2, 5, 8));
  EXPECT_EQ(middle.cycles, every(3, first_arrival(1) + 1, 3));
  EXPECT_EQ(last.cycles, every(1, first_arrival(2), 8));
}

TEST(Teardown, HoldsTrafficUntilEachHandlerHasRewrittenItsRoute) {
  Rig rig;
  rig.build({3, 1});
  rig.route_along_row(kSwitched, 0, 2);
  Script()
      .send(kSwitched, {1})
      .control(kSwitched, ControlWord::commands({{Opcode::kTeardown}}))
      .send(kSwitched, {2})
      .run_on(rig, {0, 0});
  rig.program({0, 0}).on_teardown(kSwitched, [](Pe& pe) { return pe.leave_teardown(kSwitched); });
  // This PE's route has no RAMP, but its handler runs all the same.
  rig.program({1, 0}).on_teardown(kSwitched, [](Pe& pe) -> Task {
    co_await pe.spend(Cycles{100} - pe.true_time());
    const ColorConfig to_ramp{{{kWest}, {kRamp}}};
    co_await pe.set_color_config(kSwitched, to_ramp);
    co_await pe.leave_teardown(kSwitched);
  });
  Arrivals middle;
  Arrivals last;
  listen(rig, {1, 0}, kSwitched, middle);
  listen(rig, {2, 0}, kSwitched, last);
  rig.run_tiles();
  EXPECT_THAT(last.words, ElementsAre(1));
  EXPECT_THAT(middle.words, ElementsAre(2));
  // Two route writes, a cycle for the sender to see them, a hop and a ramp.
  EXPECT_THAT(middle.cycles,
              ElementsAre(100 + (2 * rig.config.pe.costs.route_write.count()) + 1 + 1 + 2));
}

TEST(Teardown, AtTheStartHoldsTrafficWithoutRunningTheHandler) {
  Rig rig;
  rig.build({1, 1}).set_color_config({0, 0}, kSwitched,
                                     {.route = {{kRamp}, {kRamp}}, .teardown = true});
  Script().send(kSwitched, {1}).run_on(rig, {0, 0});
  rig.program({0, 0}).on_teardown(kSwitched, [](Pe& pe) { return pe.leave_teardown(kSwitched); });
  Arrivals got;
  listen(rig, {0, 0}, kSwitched, got);
  rig.run_tiles();
  EXPECT_THAT(got.words, testing::IsEmpty());
}

}  // namespace
}  // namespace wafersim

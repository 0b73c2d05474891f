#include "tests/models/probes.hpp"

namespace wafersim {
namespace {

using enum Port;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Color kRed{0};
constexpr Color kBlue{1};

class HopLatency : public testing::TestWithParam<int> {};

TEST_P(HopLatency, DelaysAStreamByThatMuchPerHopAtFullRate) {
  Rig rig;
  rig.config.fabric.hop_latency = Cycles{GetParam()};
  Wafer& wafer = rig.build({6, 1});
  rig.route_along_row(kRed, 0, 5);
  Script().send(kRed, counting(50)).run_on(rig, {0, 0});
  Arrivals got;
  listen(rig, {5, 0}, kRed, got);
  rig.run_tiles();
  EXPECT_EQ(got.words, counting(50));
  EXPECT_EQ(got.cycles, every(1, first_arrival(5, GetParam()), 50));
  EXPECT_EQ(wafer.engine().wavelet_hops, 5 * 50);
}

INSTANTIATE_TEST_SUITE_P(Cycles, HopLatency, testing::Values(1, 2, 3));

TEST(Router, RunsAtBufferDepthPerRoundTripWhenBuffersAreShallow) {
  Rig rig;
  rig.config.fabric.hop_latency = 7_cycles;
  rig.build({2, 1});
  rig.route_along_row(kRed, 0, 1);
  Script().send(kRed, counting(8)).run_on(rig, {0, 0});
  Arrivals got;
  listen(rig, {1, 0}, kRed, got);
  rig.run_tiles();
  // Four places, each free again 7 + 1 cycles after it was taken.
  EXPECT_THAT(got.cycles, ElementsAre(13, 14, 15, 16, 21, 22, 23, 24));
}

TEST(Router, AddsADieEdgesLatencyOnEveryNthLink) {
  Rig rig;
  rig.config.fabric.die_edge = {.every = 3, .latency = 2_cycles};
  rig.build({8, 1});
  rig.route_along_row(kRed, 7, 0);
  Script().send(kRed, {1}).run_on(rig, {7, 0});
  Arrivals got;
  listen(rig, {0, 0}, kRed, got);
  rig.run_tiles();
  EXPECT_THAT(got.cycles, ElementsAre(first_arrival(7) + 4));
}

// Red goes from PE 0 to PE 3 and blue from PE 1 to PE 2, so they share the middle link, where their
// first wavelets meet.
struct SharedLink : testing::Test {
  void run(int link_width, bool blue_is_read = true) {
    rig.config.fabric.link_width = link_width;
    rig.build({4, 1});
    rig.route_along_row(kRed, 0, 3);
    rig.route_along_row(kBlue, 1, 2);
    Script().send(kRed, counting(40)).run_on(rig, {0, 0});
    Script().send(kBlue, counting(40)).run_on(rig, {1, 0}, blue_is_read ? 1_cycles : 0_cycles);
    listen(rig, {3, 0}, kRed, red);
    if (blue_is_read) {
      listen(rig, {2, 0}, kBlue, blue);
    }
    rig.run_tiles();
  }

  Rig rig;
  Arrivals red;
  Arrivals blue;
};

TEST_F(SharedLink, GivesTwoColorsEverySecondCycleEach) {
  run(1);
  EXPECT_EQ(red.cycles, every(2, first_arrival(3), 40));
  EXPECT_EQ(blue.cycles, every(2, first_arrival(1) + 2, 40));
  EXPECT_EQ(red.words, counting(40));
  EXPECT_EQ(blue.words, counting(40));
}

TEST_F(SharedLink, CarriesBothAtFullRateWhenItIsTwiceAsWide) {
  run(2);
  EXPECT_EQ(red.cycles, every(1, first_arrival(3), 40));
  EXPECT_EQ(blue.cycles, every(1, first_arrival(1) + 1, 40));
}

TEST_F(SharedLink, IsNotHeldUpByAJammedColor) {
  run(1, false);
  // Blue takes the link four times, which fills the lane beyond it for good.
  EXPECT_EQ(std::vector(red.cycles.begin() + 3, red.cycles.end()),
            every(1, first_arrival(3) + 3 + 3, 37));
  EXPECT_EQ(rig.wafer().engine().wavelet_hops, (3 * 40) + 4);
}

TEST(Router, ThrottlesAMulticastToItsSlowestBranch) {
  Rig rig;
  Wafer& wafer = rig.build({2, 2});
  wafer.set_route({0, 0}, kRed, {{kRamp}, {kEast, kSouth}});
  wafer.set_route({1, 0}, kRed, {{kWest}, {kRamp}});
  wafer.set_route({0, 1}, kRed, {{kNorth}, {kRamp}});
  Script().send(kRed, counting(60)).run_on(rig, {0, 0});
  Arrivals fast;
  listen(rig, {1, 0}, kRed, fast);
  std::vector<Word> slow;
  rig.program({0, 1}).bind_data_task(kRed, {}, [&](Pe& pe, Word word) -> Task {
    slow.push_back(word);
    co_await pe.spend(4_cycles);
  });
  rig.run_tiles();
  EXPECT_EQ(fast.words, counting(60));
  EXPECT_EQ(slow, counting(60));
  EXPECT_EQ(std::vector(fast.cycles.begin(), fast.cycles.begin() + 10),
            every(1, first_arrival(1), 10));
  EXPECT_EQ(std::vector(fast.cycles.begin() + 20, fast.cycles.end()),
            every(5, fast.cycles[20], 40));
}

TEST(Router, LosesNothingWhileTheReceiverIsLate) {
  Rig rig;
  rig.build({3, 1});
  rig.route_along_row(kRed, 0, 2);
  Script().send(kRed, counting(100)).run_on(rig, {0, 0});
  const auto got = rig.program({2, 0}).allocate<Word>("got", 100);
  Cycles done;
  rig.start_with({2, 0}, [&](Pe& pe) -> Task {
    co_await pe.spend(500_cycles);
    co_await pe.run({Op::kMov32, got.dsd(), FabricIn{kRed, QueueId{2}, 100}});
    done = pe.true_time();
  });
  rig.run_tiles();
  EXPECT_EQ(rig.contents({2, 0}, got), counting(100));
  EXPECT_EQ(done, Cycles{501 + 100});
}

TEST(ColorSwap, FlipsOnArrivalBeforeTheRouteIsLookedUp) {
  Rig rig;
  Wafer& wafer = rig.build({3, 2});
  wafer.set_route({0, 0}, kBlue, {{kRamp}, {kEast}});
  // Flipping on departure would take blue's route to the east.
  wafer.set_color_config({1, 0}, kBlue, {.route = {{kWest}, {kEast}}, .swap_x = true});
  wafer.set_color_config({1, 0}, kRed, {.route = {{kWest}, {kSouth}}, .swap_x = true});
  Script().send(kBlue, counting(3)).run_on(rig, {0, 0});
  Arrivals east;
  Arrivals south;
  for (const Color color : {kRed, kBlue}) {
    wafer.set_route({2, 0}, color, {{kWest}, {kRamp}});
    listen(rig, {2, 0}, color, east);
  }
  wafer.set_route({1, 1}, kRed, {{kNorth}, {kRamp}});
  listen(rig, {1, 1}, kRed, south);
  rig.run_tiles();
  EXPECT_EQ(south.cycles, every(1, first_arrival(2), 3));
  EXPECT_THAT(east.words, testing::IsEmpty());
}

TEST(ColorSwap, OnOneColorOfAPairFeedsBothFromTheOther) {
  Rig rig;
  Wafer& wafer = rig.build({2, 1});
  wafer.set_route({0, 0}, kRed, {{kRamp}, {kEast}});
  wafer.set_route({1, 0}, kRed, {{kWest}, {kRamp}});
  wafer.set_color_config({1, 0}, kBlue, {.route = {{kWest}, {kRamp}}, .swap_x = true});
  Script().send(kRed, counting(20)).run_on(rig, {0, 0});
  Arrivals red;
  Arrivals blue;
  listen(rig, {1, 0}, kRed, red);
  listen(rig, {1, 0}, kBlue, blue);
  rig.run_tiles();
  EXPECT_EQ(red.words, counting(20));
  EXPECT_EQ(blue.words, counting(20));
}

TEST(ColorSwap, FlipsRampArrivalsOnlyWithBothFlags) {
  Rig rig;
  Wafer& wafer = rig.build({2, 1});
  std::array<Arrivals, 2> red;
  for (const int x : {0, 1}) {
    for (const Color color : {kRed, kBlue}) {
      wafer.set_color_config({x, 0}, color,
                             {.route = {{kRamp}, {kRamp}}, .swap_x = true, .swap_y = x == 1});
    }
    Script().send(kBlue, {9}).run_on(rig, {x, 0});
    listen(rig, {x, 0}, kRed, red[static_cast<std::size_t>(x)]);
  }
  rig.run_tiles();
  EXPECT_THAT(red[0].words, testing::IsEmpty());
  EXPECT_THAT(red[1].words, ElementsAre(9));
}

TEST(Router, ReportsAWaveletRoutedOffTheRectangle) {
  Rig rig;
  rig.build({1, 1}).set_route({0, 0}, kRed, {{kRamp}, {kNorth}});
  Script().send(kRed, {1}).run_on(rig, {0, 0});
  EXPECT_EQ(rig.fault(),
            "PE (0, 0), cycle 4: color 0 sends a wavelet NORTH, off the program rectangle");
}

TEST(Router, ReportsARouteIntoADeadTile) {
  Rig rig;
  rig.config.fabric.defects.tiles = {{1, 0}};
  rig.build({3, 1});
  rig.route_along_row(kRed, 0, 2);
  Script().send(kRed, {1}).run_on(rig, {0, 0});
  EXPECT_THAT(rig.fault(), HasSubstr("color 0 is routed EAST into the dead tile (1, 0)"));
}

struct TwoRxPorts : testing::Test {
  void set_up(Cycles second_delay) {
    Wafer& wafer = rig.build({3, 1});
    wafer.set_route({0, 0}, kRed, {{kRamp}, {kEast}});
    wafer.set_route({2, 0}, kRed, {{kRamp}, {kWest}});
    wafer.set_route({1, 0}, kRed, {{kWest, kEast}, {kRamp}});
    Script().send(kRed, {1}).run_on(rig, {0, 0});
    Script().send(kRed, {2}).run_on(rig, {2, 0}, second_delay);
    listen(rig, {1, 0}, kRed, got);
  }
  Rig rig;
  Arrivals got;
};

TEST_F(TwoRxPorts, MergeWaveletsThatComeOneAfterTheOther) {
  set_up(1_cycles);
  rig.run_tiles();
  EXPECT_THAT(got.words, ElementsAre(1, 2));
}

TEST_F(TwoRxPorts, ReportArrivalOnBothAtOnce) {
  set_up(0_cycles);
  EXPECT_THAT(rig.fault(), HasSubstr("PE (1, 0), cycle 4: color 0 arrives on two ports at once"));
}

TEST(Router, RefusesWhatTheChipLacksAndWhatIsReserved) {
  Rig rig("wse3-sim");
  Wafer& wafer = rig.build({1, 1});
  const Route route{{kRamp}, {kRamp}};
  const auto refusal = [&](unsigned color, const ColorConfig& config) -> std::string {
    try {
      wafer.set_color_config({0, 0}, static_cast<Color>(color), config);
    } catch (const Fault& fault) {
      return fault.what();
    }
    return "accepted";
  };
  EXPECT_THAT(refusal(0, {.route = route, .swap_x = true}), HasSubstr("lacks (fabric.color_swap)"));
  EXPECT_THAT(refusal(0, {.route = {{kWest, kEast}, {kRamp}}}), HasSubstr("(fabric.multiple_rx)"));
  EXPECT_THAT(refusal(10, {.route = route, .switching = {.positions = {{{.tx = kEast}}}}}),
              HasSubstr("(fabric.colors_without_switch)"));
  EXPECT_THAT(refusal(22, {route}), HasSubstr("PE (0, 0), at load: color 22 is reserved"));
  EXPECT_THAT(refusal(24, {route}), HasSubstr("color 24 does not exist"));
  for (unsigned color = 0; color < 6; ++color) {
    EXPECT_EQ(refusal(color, {.route = route, .filter = RangeFilter{}}), "accepted");
  }
  EXPECT_THAT(refusal(6, {.route = route, .filter = RangeFilter{}}), HasSubstr("(fabric.filters)"));
  EXPECT_THAT(refusal(0, {{{kWest}, {kEast, kRamp}}}),
              HasSubstr("color 0 is configured twice: as RAMP to RAMP, and as WEST to EAST+RAMP"));
}

TEST(ColorConfig, NeedsWse3ToSetBothSidesInOnePosition) {
  const ColorConfig both{.route = {}, .switching = {.positions = {{{.rx = kWest, .tx = kEast}}}}};
  EXPECT_TRUE(objection_to(kRed, both, preset_config("cs2").fabric));
  EXPECT_FALSE(objection_to(kRed, both, preset_config("cs3").fabric));
}

}  // namespace
}  // namespace wafersim

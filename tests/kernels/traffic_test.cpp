#include "tests/kernels/kernel_runs.hpp"
#include "tests/models/random_choices.hpp"

namespace wafersim {
namespace {

using Traffic = KernelRuns;

TEST_F(Traffic, AnUnloadedMessageTakesTwoRampsItsHopsAndItsLength) {
  // In a shift on 2 x 2 every flow has two links to itself, and messages this rare never queue.
  const nlohmann::json seen =
      metrics("traffic",
              "kernel.pattern=shift kernel.width=2 kernel.height=2 kernel.load=0.0005 "
              "kernel.message_words=5 kernel.cycles=100000 fabric.hop_latency=3");
  EXPECT_EQ(seen.at("latency_mean"), 2 + (2 * 3) + 2 + 4);
  EXPECT_EQ(seen.at("latency_p99"), 2 + (2 * 3) + 2 + 4);
}

TEST_F(Traffic, EveryPatternAcceptsALightLoad) {
  for (const std::string pattern : {"shift", "transpose", "halo", "permutation"}) {
    const nlohmann::json seen = metrics("traffic", "kernel.pattern=" + pattern);
    EXPECT_THAT(seen.at("throughput").get<double>(), is_within(5, 0.05)) << pattern;
    EXPECT_FALSE(seen.at("saturated")) << pattern;
  }
}

TEST_F(Traffic, AShiftSharesNoLinkAndSoNeverSaturates) {
  EXPECT_FALSE(metrics("traffic", "kernel.pattern=shift kernel.load=0.95 kernel.message_words=64")
                   .at("saturated"));
  EXPECT_TRUE(metrics("traffic", "kernel.pattern=shift kernel.load=2").at("saturated"));
}

TEST_F(Traffic, AnOverloadedTransposeEndsAndCarriesWhatItsDiagonalCan) {
  const nlohmann::json run = result("traffic", "kernel.load=1");
  EXPECT_TRUE(run.at("metrics").at("saturated"));
  // 14 links lead to the diagonal along rows, and its 8 tiles send to themselves.
  EXPECT_THAT(run.at("metrics").at("throughput").get<double>(), is_within(3, (14.0 + 8) / 64));
  EXPECT_LT(run.at("cycles"), 3 * 5000);
}

TEST_F(Traffic, TooFewColorsAreRefusedWithTheNumberNeeded) {
  EXPECT_THAT(refusal("traffic", "kernel.width=32 kernel.height=32"),
              testing::ContainsRegex("fabric.colors"));
  EXPECT_THAT(refusal("traffic", "kernel.width=4"), testing::HasSubstr("needs a square"));
}

TEST_F(Traffic, LongMessagesGiveTheSameResultWithoutLeases) {
  for (const std::string pattern : {"shift", "transpose", "halo", "permutation"}) {
    for (const std::string load : {"0.06", "0.7"}) {
      expect_same_without_trains(
          "traffic",
          fmt::format(
              "kernel.message_words=170 kernel.cycles=3000 kernel.pattern={} kernel.load={}",
              pattern, load));
    }
  }
  // This one is busy enough to run block by block, and only while it steps.
  expect_same_without_trains("traffic",
                             "kernel.pattern=halo kernel.width=60 kernel.height=31 kernel.load=0.8 "
                             "kernel.message_words=200 kernel.cycles=600 machine=cs3");
}

// Nothing glides while statistics are kept, so these take leases.
TEST_F(Traffic, ShorterMessagesGiveTheSameStatisticsWithoutLeases) {
  const auto links = [](const std::string& trains) {
    EXPECT_EQ(
        run_wafersim(fmt::format("run '{0}' --set kernel.message_words=70 --set kernel.load=0.3 "
                                 "--set engine.trains={1} --out {1}",
                                 scenario("traffic"), trains)),
        0);
    return read(trains + "/links.csv");
  };
  const std::string leased = links("true");
  EXPECT_THAT(leased, testing::HasSubstr("EAST"));
  EXPECT_EQ(leased, links("false"));
}

TEST_F(Traffic, RandomLoadsOnRandomFabricsGiveTheSameResultWithoutGliding) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Chooser choose(seed);
    std::string settings = "fabric.colors=64";
    const auto set = [&](const char* key, auto value) {
      settings += fmt::format(" {}={}", key, value);
    };
    const int side = choose.in(2, 12);
    set("kernel.width", side);
    set("kernel.height", side);
    set("kernel.pattern", choose.among({"shift", "transpose", "halo", "permutation"}));
    set("kernel.load", choose.among({0.01, 0.05, 0.15, 0.5, 1.2}));
    set("kernel.message_words", choose.among({1, 3, 4, 7, 40, 130}));
    set("kernel.cycles", choose.in(100, 1500));
    set("fabric.hop_latency", choose.in(1, 3));
    set("fabric.ramp_latency", choose.in(1, 3));
    set("fabric.credit_delay", choose.in(1, 2));
    set("fabric.buffer_depth", choose.in(2, 8));
    expect_same_without_trains("traffic", settings);
  }
}

}  // namespace
}  // namespace wafersim

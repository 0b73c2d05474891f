// What a sweep works out without simulating: its points, its table, and what to point out.
#include "study/sweep/plan.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "study/report/curves.hpp"
#include "study/yaml_reader.hpp"
#include "tests/refusal.hpp"

namespace wafersim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

SweepPlan plan_of(const std::string& lines, const std::vector<std::string>& varied = {},
                  const std::vector<std::string>& overrides = {}) {
  return {read_yaml({.name = "s.yaml", .text = "kernel.name: bandwidth_test\n" + lines}), overrides,
          varied};
}

std::vector<std::string> values_of(const std::string& varied) {
  const SweepPlan plan = plan_of("", {varied});
  std::vector<std::string> texts;
  std::ranges::transform(plan.axes().front().values, std::back_inserter(texts), to_text);
  return texts;
}

// A table whose points have these bandwidths.
SweepTable table_of(const std::vector<std::string>& varied, const std::vector<double>& bandwidths) {
  std::vector<PointResult> results;
  results.reserve(bandwidths.size());
  for (const double bandwidth : bandwidths) {
    results.push_back(
        {Ending::kOk, fmt::format(R"({{"scenario": {{}}, "cycles": 850, "time_us": 1.0,
        "metrics": {{"bandwidth_mb_s": {}}}, "fabric": {{"wavelet_hops": 0}}, "bottleneck": ""}})",
                                  bandwidth)});
  }
  return {plan_of("", varied), results};
}

TEST(Range, StepsAndFactorsIncludeAnEndThatTheyLandOn) {
  EXPECT_THAT(values_of("seed=1..3"), ElementsAre("1", "2", "3"));
  EXPECT_THAT(values_of("seed=10..35 step 10"), ElementsAre("10", "20", "30"));
  EXPECT_THAT(values_of("seed=1..1000 x10"), ElementsAre("1", "10", "100", "1000"));
  EXPECT_THAT(values_of("seed=8..2x0.5,5..3 step -2"), ElementsAre("8", "4", "2", "5", "3"));
  EXPECT_THAT(values_of("seed=1..3 x1.2"), ElementsAre("1", "2", "3"));
  EXPECT_THAT(values_of("fabric.defects.tile_rate=0.1..0.3 step 0.1"),
              ElementsAre("0.1", "0.2", "0.3"));
}

TEST(Range, EndsAndStepsCarryUnits) {
  EXPECT_THAT(values_of("host.tcp_overhead=0..0.3ms step 100 us"),
              ElementsAre("0 s", "100 us", "200 us", "300 us"));
  EXPECT_THAT(values_of("pe.memory=512KiB..2MiB x2"), ElementsAre("512 KiB", "1 MiB", "2 MiB"));
  EXPECT_THAT(values_of("host.link_rate=4Gbps..1GB/s x2"), ElementsAre("4 Gbit/s", "8 Gbit/s"));
}

TEST(Range, OneThatCannotEndOrBeReadIsRefused) {
  for (const std::string range : {"1..9 step 0", "9..1", "1..9 x1", "0..9 x2", "1..", "1..9 by 2",
                                  "1us..9us", "1..1e15", "1..9000000000000000000 x1e17"}) {
    EXPECT_THAT(refusal_of([&] { values_of("seed=" + range); }),
                HasSubstr("seed is " + range + ", but"));
  }
}

TEST(Plan, CommasInsideBracketsDoNotPartValues) {
  EXPECT_THAT(values_of("fabric.dims=[12, 7],13x8"), ElementsAre("[12, 7]", "[13, 8]"));
  EXPECT_THAT(values_of("seed=[4,5]"), ElementsAre("4", "5"));
}

TEST(Plan, PointsAreTheProductWithTheLastKeyFastest) {
  const SweepPlan plan = plan_of("sweep: {memcpy: {channels: [1, 2]}, seed: 7..9}");
  ASSERT_EQ(plan.size(), 6);
  EXPECT_EQ(plan.label(1), "memcpy.channels=1 seed=8");
  EXPECT_EQ(plan.label(3), "memcpy.channels=2 seed=7");
}

TEST(Plan, VaryReplacesOrAddsAKeyAndSetPinsOne) {
  const SweepPlan plan = plan_of("sweep: {seed: [1, 2], kernel.width: [3, 4]}",
                                 {"kernel.height=6", "seed=5"}, {"kernel.width=9"});
  ASSERT_EQ(plan.size(), 1);
  EXPECT_EQ(plan.label(0), "seed=5 kernel.height=6");
}

TEST(Plan, ABadKeyOrValueIsRefusedWithItsPlace) {
  EXPECT_THAT(refusal_of([] { plan_of("sweep:\n  memcpy.channels:\n    - 1\n    - 20\n"); }),
              StartsWith("s.yaml:5: memcpy.channels is 20"));
  EXPECT_THAT(refusal_of([] { plan_of("", {"memcpy.chanels=1,2"}); }),
              StartsWith("--vary memcpy.chanels=1,2: unknown key"));
  EXPECT_THAT(refusal_of([] { plan_of("sweep: {seed: []}"); }), HasSubstr("no values"));
  EXPECT_THAT(refusal_of([] { plan_of("", {"seed=1", "seed=2"}); }), HasSubstr("twice"));
  EXPECT_THAT(refusal_of([] { plan_of(""); }), HasSubstr("nothing to sweep"));
}

TEST(Plan, AValueThatSuitsOnlySomeCombinationsIsAccepted) {
  EXPECT_EQ(plan_of("", {"memcpy.channels=20,4", "memcpy.max_channels=16,32"}).size(), 4);
}

TEST(Plan, AVariableOfACustomKernelIsANumericAxis) {
  const std::vector<std::string> custom{"kernel.name=custom", "kernel.vars={n: 1}"};
  EXPECT_THAT(plan_of("", {"kernel.vars.n=8..16 x2"}, custom).axes().front().values,
              ElementsAre(Value{std::int64_t{8}}, Value{std::int64_t{16}}));
  EXPECT_THAT(refusal_of([&] { plan_of("", {"kernel.vars.m=8"}, custom); }),
              HasSubstr("unknown key"));
}

TEST(Plan, TenThousandPointsAreTheMost) {
  EXPECT_EQ(plan_of("", {"seed=1..100", "kernel.pe_length=1..100"}).size(), 10'000);
  EXPECT_THAT(refusal_of([] { plan_of("", {"seed=1..100", "kernel.pe_length=1..101"}); }),
              HasSubstr("at most 10000 points"));
}

TEST(Csv, UnitsAreInTheHeaderAndCellsArePlainNumbers) {
  EXPECT_EQ(results_csv(table_of({"host.tcp_overhead=0.1ms"}, {2.5})),
            "host.tcp_overhead (us),status,bandwidth_mb_s (MB/s),cycles,time_us (us),wavelet_hops,"
            "bottleneck,message\n100,ok,2.5,850,1,0,,\n");
}

TEST(Csv, TextIsQuotedAndNeverAFormula) {
  SweepTable table = table_of({"seed=-1"}, {1});
  table.message.cells.front() = "=1+1,\"a\"";
  EXPECT_THAT(results_csv(table), testing::EndsWith("\n-1,ok,1,850,1,0,,\"'=1+1,\"\"a\"\"\"\n"));
}

TEST(Curves, TheAxisIsLogarithmicWhereTheValuesAreGeometric) {
  EXPECT_TRUE(looks_geometric(std::vector<double>{1, 2, 4}));
  EXPECT_TRUE(looks_geometric(std::vector<double>{1, 2, 5, 10, 20, 50}));
  EXPECT_FALSE(looks_geometric(std::vector<double>{10, 20, 30}));
  EXPECT_FALSE(looks_geometric(std::vector<double>{0, 1, 2, 4, 8}));
}

TEST(Curves, TheKneeIsTheFirstPointWithinATenthOfTheBest) {
  for (const auto& [bandwidths, best, knee] :
       std::vector<std::tuple<std::vector<double>, std::size_t, std::optional<std::size_t>>>{
           {{10, 89, 91, 99, 100}, 4, 2},
           {{100, 95, 50, 20, 10}, 0, 1},
           {{10, 20, 30, 40, 50}, 4, std::nullopt},
           {{99, 99, 100, 100, 99}, 2, std::nullopt}}) {
    const SweepTable table = table_of({"seed=1..5"}, bandwidths);
    const SweepCurves curves(table);
    EXPECT_EQ(curves.best(*curves.headline()), best);
    EXPECT_EQ(curves.knee(*curves.headline()), knee);
  }
}

TEST(Curves, WhenTheBestCurveIsFlatTheKneeIsOnTheNextBest) {
  const SweepTable table =
      table_of({"kernel.order=row_major,col_major", "seed=1..3"}, {10, 80, 85, 99, 99, 100});
  const SweepCurves curves(table);
  EXPECT_EQ(curves.x.name, "seed");
  EXPECT_EQ(curves.knee(*curves.headline()), 1);
}

TEST(Curves, APointThatFailedIsNeverTheBest) {
  SweepTable table = table_of({"seed=1..3"}, {1, 2, 3});
  table.endings.back() = Ending::kFailed;
  const SweepCurves curves(table);
  EXPECT_EQ(curves.best(*curves.headline()), 1);
}

}  // namespace
}  // namespace wafersim

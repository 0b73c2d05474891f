// color_swap, monte_carlo_pi and matvec, and what holds for every reference kernel.
#include <numbers>

#include "tests/kernels/kernel_runs.hpp"

namespace wafersim {
namespace {

using testing::HasSubstr;

using EveryKernel = KernelRuns;
using ColorSwap = KernelRuns;
using MonteCarloPi = KernelRuns;
using Matvec = KernelRuns;

TEST_F(EveryKernel, RunsWithDefaultsAloneOnEachPresetThatHasWhatItNeeds) {
  for (const std::string kernel :
       {"bandwidth_test", "color_swap", "monte_carlo_pi", "matvec", "spmv", "collective"}) {
    write("case.yaml", "kernel.name: " + kernel);
    for (const std::string machine : kAllPresets) {
      const bool lacks_swap = kernel == "color_swap" && machine.find('3') != std::string::npos;
      EXPECT_EQ(exit_status("case.yaml", "machine=" + machine), lacks_swap ? 2 : 0)
          << kernel << " on " << machine << ": " << read("stderr");
    }
  }
}

TEST_F(EveryKernel, ScenariosRunOnTheFabricsOfTheirPages) {
  const auto dims = [](const char* kernel) { return result(kernel)["scenario"]["fabric"]["dims"]; };
  EXPECT_EQ(dims("color_swap"), (nlohmann::json{11, 3}));
  EXPECT_EQ(dims("monte_carlo_pi"), (nlohmann::json{8, 3}));
  EXPECT_EQ(dims("matvec"), (nlohmann::json{9, 4}));
  EXPECT_EQ(dims("spmv"), (nlohmann::json{11, 6}));
}

TEST_F(EveryKernel, AMachineThatLacksSomethingIsRefusedByItsKey) {
  EXPECT_THAT(refusal("color_swap", "machine=cs3"), HasSubstr("lacks color swap"));
  EXPECT_THAT(refusal("spmv", "pe.input_queues=[4,4,4]"), HasSubstr("3 queues, but spmv needs 8"));
  EXPECT_THAT(refusal("spmv", "pe.output_queues=[4,4,4]"), HasSubstr("pe.output_queues lists 3"));
  EXPECT_THAT(refusal("spmv", "fabric.colors_without_switch=[7]"), HasSubstr("needs a switch"));
  EXPECT_THAT(refusal("matvec", "pe.first_local_task=10"), HasSubstr("pe.first_local_task is 10"));
}

TEST_F(ColorSwap, GivesThePagesSums) {
  EXPECT_EQ(metrics("color_swap")["sums"], (nlohmann::json{20, 10, 20, 10}));
}

TEST_F(ColorSwap, OnePeHearsItselfUnswapped) {
  EXPECT_EQ(metrics("color_swap", "kernel.width=1")["sums"], nlohmann::json::array({20}));
}

TEST_F(ColorSwap, TheReadBackWaitsForWaveletsThatAreSlowerThanCommands) {
  EXPECT_EQ(metrics("color_swap",
                    "machine=wse2-sim kernel.width=3 kernel.count=10 pe.costs.command=1 "
                    "pe.costs.memory_access=500")["sums"],
            (nlohmann::json{90, 45, 90}));
}

TEST_F(ColorSwap, ForwardsWholeWordsAndWrapsItsSumsAt32Bits) {
  constexpr std::int64_t kTotal = 70'000LL * 69'999 / 2;
  EXPECT_EQ(metrics("color_swap", "kernel.width=2 kernel.count=70000")["sums"],
            (nlohmann::json{(2 * kTotal) % (1LL << 32), kTotal}));
}

TEST_F(ColorSwap, IsTheSameWithoutTrains) {
  expect_same_without_trains("color_swap", "kernel.width=9 kernel.count=300");
}

TEST_F(MonteCarloPi, TakesThePublishedCycles) {
  EXPECT_THAT(metrics("monte_carlo_pi", "machine=wse2-sim")["cycles"].get<double>(),
              is_within(5, 72'622));
}

TEST_F(MonteCarloPi, ConvergesOnPi) {
  EXPECT_NEAR(metrics("monte_carlo_pi", "kernel.iterations=1000000")["pi"].get<double>(),
              std::numbers::pi, 0.01);
}

TEST_F(MonteCarloPi, TheDefaultToleranceHoldsForAnySeedAndCount) {
  for (int seed = 1; seed <= 20; ++seed) {
    result("monte_carlo_pi", fmt::format("seed={} kernel.iterations={}", seed, seed * seed));
  }
}

// Estimates from 200 points are multiples of 0.02, and 3.14 is the nearest.
TEST_F(MonteCarloPi, AnEstimateOutsideTheToleranceFails) {
  EXPECT_EQ(exit_status(scenario("monte_carlo_pi"), "kernel.tolerance=0.001"), 1);
  EXPECT_THAT(read("stdout"), HasSubstr("from pi"));
}

TEST_F(MonteCarloPi, IsTheSameWithoutTrains) { expect_same_without_trains("monte_carlo_pi", ""); }

TEST_F(Matvec, TakesThePublishedCycles) {
  for (const auto& [machine, cycles] :
       {std::pair{"wse2-sim", 772}, std::pair{"wse3-sim", 780}, std::pair{"cs3", 783}}) {
    const auto figures = metrics("matvec", fmt::format("machine={}", machine));
    EXPECT_THAT(figures["max_cycles"].get<double>(), is_within(3, cycles)) << machine;
    EXPECT_EQ(figures["min_cycles"], figures["max_cycles"]);
  }
}

TEST_F(Matvec, ReportsThePagesFormulas) {
  const auto figures =
      metrics("matvec", "kernel.width=3 kernel.height=5 kernel.tile_size=10 kernel.iters=7");
  EXPECT_EQ(figures["relative_bytes"], 15 * (400 + 80));
  EXPECT_EQ(figures["absolute_bytes"], 15 * (1200 + 40));
  EXPECT_EQ(figures["flops"], 15 * (200 - 10));
  const double seconds = figures["max_cycles"].get<double>() / 850e6;
  for (const auto& [amount, rate] :
       {std::pair{"relative_bytes", "relative_pb_s"}, std::pair{"absolute_bytes", "absolute_pb_s"},
        std::pair{"flops", "pflops"}}) {
    const double expected = 7 * figures[amount].get<double>() / seconds / 1e15;
    EXPECT_THAT(figures[rate].get<double>(), is_within(1e-9, expected));
    EXPECT_THAT(figures[std::string{"scaled_"} + rate].get<double>(),
                is_within(1e-9, expected * 750 * 994 / 15));
  }
}

TEST_F(Matvec, ColumnsAvoidBankConflictsAtEverySize) {
  for (const int n : {1, 2, 3, 4, 50, 108}) {
    const std::string size = fmt::format("kernel.tile_size={}", n);
    EXPECT_EQ(metrics("matvec", size), metrics("matvec", size + " pe.costs.bank_conflict=16"));
  }
}

// 109 columns of 112 words, and x and y, are more than the 12,288 words of a PE.
TEST_F(Matvec, ATileThatDoesNotFitNamesTheLargestThatDoes) {
  EXPECT_THAT(refusal("matvec", "kernel.tile_size=200"), HasSubstr("room for up to 108"));
}

TEST_F(Matvec, IsTheSameWithoutTrains) {
  expect_same_without_trains("matvec", "kernel.width=5 kernel.height=3 kernel.iters=3");
}

}  // namespace
}  // namespace wafersim

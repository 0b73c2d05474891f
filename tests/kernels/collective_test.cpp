#include <limits>

#include "tests/kernels/kernel_runs.hpp"

namespace wafersim {
namespace {

constexpr std::array kAlgorithms{"chain", "tree", "two_phase", "star"};

std::string shape(int width, int height, int length) {
  return fmt::format(" kernel.width={} kernel.height={} kernel.length={} ", width, height, length);
}

class Collective : public KernelRuns {
 protected:
  static double cycles(const std::string& settings) {
    return metrics("collective", settings).at("kernel_cycles").get<double>();
  }
};

TEST_F(Collective, ReductionsOfARowTakeThePublishedCycles) {
  const std::string groups = "kernel.algorithm=two_phase kernel.group_size=";
  EXPECT_THAT(cycles(groups + "2"), is_within(3, 10'055));
  EXPECT_THAT(cycles(groups + "32"), is_within(3, 8'973));
  EXPECT_THAT(cycles("kernel.algorithm=chain"), is_within(3, 7'218));
}

// A word spends two ramps, a hop and the addition in each PE.
TEST_F(Collective, AChainTakesACyclePerWordAndSixPerPe) {
  const auto chain = [](int width, int length) {
    return cycles("kernel.algorithm=chain" + shape(width, 1, length));
  };
  EXPECT_EQ(chain(30, 100) - chain(10, 100), 20 * 6);
  EXPECT_EQ(chain(10, 300) - chain(10, 100), 200);
}

TEST_F(Collective, ABroadcastTakesACyclePerHopOfItsLongestPath) {
  const auto broadcast = [](int width, int height) {
    return cycles("kernel.op=broadcast" + shape(width, height, 50));
  };
  EXPECT_EQ(broadcast(12, 7) - broadcast(2, 1), 10 + 6);
}

TEST_F(Collective, TheHostsSpeedIsNotInItsTime) {
  const std::string settings = "kernel.op=allreduce" + shape(60, 3, 900);
  EXPECT_EQ(cycles(settings + "machine=cs2"), cycles(settings + "machine=wse2-sim"));
}

TEST_F(Collective, EveryAlgorithmSumsOnAnyRectangle) {
  for (const auto& [width, height] : {std::pair{1, 1}, {2, 1}, {1, 9}, {13, 1}, {7, 11}}) {
    for (const char* algorithm : kAlgorithms) {
      for (const char* rest : {"kernel.op=reduce machine=cs3", "kernel.op=allreduce"}) {
        cycles(fmt::format("kernel.algorithm={} {}", algorithm, rest) + shape(width, height, 5));
      }
    }
    cycles("kernel.op=broadcast" + shape(width, height, 40));
  }
}

TEST_F(Collective, GroupsNeedNotDivideTheLine) {
  for (const int group_size : {1, 2, 3, 5, 10, 11, 100}) {
    cycles(fmt::format("kernel.algorithm=two_phase kernel.group_size={}", group_size) +
           shape(11, 4, 33));
  }
}

TEST_F(Collective, AutoIsWithinThreePercentOfTheBestAlgorithm) {
  for (const std::string machine : {"wse2-sim", "wse3-sim"}) {
    for (const std::string& size :
         {shape(3, 1, 1), shape(8, 1, 8), shape(64, 1, 1), shape(64, 1, 40), shape(200, 1, 16),
          shape(200, 1, 200), shape(40, 1, 600), shape(24, 17, 4), shape(5, 90, 64)}) {
      const std::string settings = fmt::format("machine={}{}", machine, size);
      double best = std::numeric_limits<double>::max();
      for (const char* algorithm : kAlgorithms) {
        best = std::min(best, cycles(settings + "kernel.algorithm=" + algorithm));
      }
      EXPECT_LE(cycles(settings), 1.03 * best) << settings;
    }
  }
}

TEST_F(Collective, TheDefaultGroupSizeIsWithinThreePercentOfTheBest) {
  const std::string settings = "kernel.algorithm=two_phase" + shape(100, 1, 50);
  const double chosen = cycles(settings);
  for (const int group_size : {2, 4, 7, 10, 13, 20, 50}) {
    EXPECT_LE(chosen, 1.03 * cycles(settings + fmt::format("kernel.group_size={}", group_size)));
  }
}

TEST_F(Collective, TheResultSaysWhatAutoPicked) {
  EXPECT_EQ(result("collective", shape(8, 1, 4096))["scenario"]["kernel"]["algorithm"], "chain");
}

TEST_F(Collective, AChainNeedsNoSwitchButAStarDoes) {
  const std::string settings = "fabric.colors_without_switch=[0,1]" + shape(8, 1, 8);
  cycles(settings + "kernel.algorithm=chain");
  EXPECT_THAT(refusal("collective", settings + "kernel.algorithm=star"),
              testing::HasSubstr("needs a switch"));
}

TEST_F(Collective, AVectorThatDoesNotFitNamesTheLongestThatDoes) {
  cycles(shape(2, 1, 12'288));
  EXPECT_THAT(refusal("collective", "kernel.length=12289"), testing::HasSubstr("12288 words"));
}

TEST_F(Collective, IsTheSameWithoutTrains) {
  for (const char* machine : {"wse2-sim", "wse3-sim"}) {
    for (const char* algorithm : kAlgorithms) {
      expect_same_without_trains(
          "collective",
          fmt::format("machine={} kernel.op=allreduce kernel.algorithm={}", machine, algorithm) +
              shape(19, 6, 150));
    }
  }
}

}  // namespace
}  // namespace wafersim

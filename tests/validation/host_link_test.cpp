// The host link against what is published about it: rates, orderings, and where the time goes.
#include <fmt/core.h>

#include <numeric>

#include "base/geometry.hpp"
#include "tests/kernels/kernel_runs.hpp"
#include "tests/validation/outcomes.hpp"

namespace wafersim {
namespace {

// A rectangle and the host's steps on it.
struct HostScript {
  std::string machine = "cs3";
  int channels = 16;
  Size size{64, 256};
  std::string steps{};

  [[nodiscard]] std::string text() const {
    return fmt::format(
        "machine: {}\nmemcpy.channels: {}\nkernel: {{name: custom, width: {}, height: {}, host: "
        "[{}]}}\n",
        machine, channels, size.width, size.height, steps);
  }
  [[nodiscard]] double time_us() const { return success_of(text()).at("time_us"); }
  [[nodiscard]] double gigabytes_per_second() const {
    const nlohmann::json result = success_of(text());
    double bytes = 0;
    for (const nlohmann::json& command : result.at("host")) {
      bytes += command.at("bytes").get<double>();
    }
    return bytes / result.at("time_us").get<double>() / 1e3;
  }
};

// 34 MB on a CS-3, with as many rows to a channel as in the published copies of 302 MB.
double cs3_rate(std::string_view direction, std::string_view order, int channels, int strips = 1) {
  return HostScript{
      .channels = channels,
      .steps = fmt::format("{}: {{words: 512, order: {}, strips: {}, nonblock: true}}", direction,
                           order, strips)}
      .gigabytes_per_second();
}

TEST(Cs3Link, InboundStripsBeatAFullRectangleWhichBeatsRowMajorOrder) {
  for (const int channels : {1, 8, 16}) {
    const double full = cs3_rate("h2d", "col_major", channels);
    EXPECT_GT(cs3_rate("h2d", "col_major", channels, 8), full) << channels;
    EXPECT_GT(full, cs3_rate("h2d", "row_major", channels)) << channels;
  }
}

TEST(Cs3Link, OutboundAFullColumnMajorRectangleIsFastestAndSlowerThanInbound) {
  for (const int channels : {1, 8, 16}) {
    const double full = cs3_rate("d2h", "col_major", channels);
    EXPECT_GT(full, cs3_rate("d2h", "col_major", channels, 8)) << channels;
    EXPECT_GT(full, cs3_rate("d2h", "row_major", channels)) << channels;
    EXPECT_LT(full, cs3_rate("h2d", "col_major", channels, 8)) << channels;
  }
}

TEST(Cs3Link, MoreChannelsAreFasterButEightGiveLessThanEightTimesOne) {
  for (const auto& [direction, strips] : {std::pair{"h2d", 8}, std::pair{"d2h", 1}}) {
    const double one = cs3_rate(direction, "col_major", 1, strips);
    const double eight = cs3_rate(direction, "col_major", 8, strips);
    EXPECT_GT(eight, one) << direction;
    EXPECT_LT(eight, 0.75 * 8 * one) << direction;
    EXPECT_GT(cs3_rate(direction, "col_major", 16, strips), eight) << direction;
  }
  EXPECT_GT(cs3_rate("h2d", "row_major", 16), cs3_rate("h2d", "row_major", 1));
}

TEST(Cs3Link, OnePeTallReadsAreAboutSeventyTimesSlower) {
  HostScript rows;
  for (int y = 0; y < rows.size.height; ++y) {
    rows.steps +=
        fmt::format("d2h: {{words: 512, order: col_major, at: {{y: {}}}, nonblock: true}},", y);
  }
  EXPECT_THAT(cs3_rate("d2h", "col_major", 16) / rows.gigabytes_per_second(), is_within(30, 70));
}

TEST(Cs3Link, ABlockingLaunchOrH2dReturnsBeforeItCompletesButAD2hDoesNot) {
  const nlohmann::json host =
      success_of(
          HostScript{.size = {16, 16}, .steps = "launch, h2d: {words: 1024}, d2h: {words: 1}"}
              .text())
          .at("host");
  EXPECT_THAT(host[0].at("returned_us").get<double>(), is_within(1, 13));
  EXPECT_LT(host[0].at("returned_us"), host[0].at("completed_us"));
  EXPECT_LT(host[1].at("returned_us"), host[1].at("completed_us"));
  EXPECT_GT(host[2].at("returned_us"), host[2].at("completed_us"));
  EXPECT_GT(host[2].at("completed_us"), host[1].at("completed_us"));
}

TEST(Cs3Link, AnEmptyLaunchTakesLongerOnAWiderRectangle) {
  const auto cycles = [](int width) {
    return success_of("machine: cs3\nkernel: {name: bandwidth_test, direction: none}",
                      {fmt::format("kernel.width={}", width)})
        .at("metrics")
        .at("true_cycles")
        .get<int>();
  };
  // At the least, the toc has two more cycles to go for each further hop.
  EXPECT_GE(cycles(405) - cycles(5), 2 * 400);
}

TEST(Cs2Link, LargeCopiesNearlyReachSevenGigabitsPerChannelUpToTheLinksRate) {
  for (const char* direction : {"h2d", "d2h"}) {
    for (const int channels : {1, 4, 16}) {
      const HostScript copy{
          .machine = "cs2",
          .channels = channels,
          .steps = fmt::format("{}: {{words: 512, order: col_major}}", direction)};
      const double share = copy.gigabytes_per_second() * 8 / std::min(7 * channels, 100);
      EXPECT_GE(share, 0.8) << copy.text();
      EXPECT_LE(share, 1.0) << copy.text();
    }
  }
}

double cs2_time_of_twenty(std::string_view step) {
  return HostScript{.machine = "cs2",
                    .channels = 1,
                    .size = {5, 5},
                    .steps = fmt::format("repeat: {{times: 20, steps: [{}]}}", step)}
      .time_us();
}

TEST(Cs2Link, EachSmallBlockingD2hCostsARoundTrip) {
  EXPECT_THAT(cs2_time_of_twenty("d2h: {words: 5}") / 20, is_within(5, 200));
}

TEST(Cs2Link, NonblockingH2dsShareATransaction) {
  EXPECT_LT(cs2_time_of_twenty("h2d: {words: 5, nonblock: true}"),
            cs2_time_of_twenty("h2d: {words: 5}") / 4);
}

using BandwidthPage = KernelRuns;

TEST_F(BandwidthPage, RunsOnEveryPresetBothWays) {
  for (const char* machine : kAllPresets) {
    for (const char* direction : {"h2d", "d2h"}) {
      const nlohmann::json figures = metrics(
          "bandwidth_test", fmt::format("machine={} kernel.direction={}", machine, direction));
      EXPECT_EQ(figures.at("wavelets"), 5 * 5 * 5);
      // One channel carries at most a wavelet per cycle.
      EXPECT_GT(figures.at("cycles_send"), 5 * 5 * 5);
    }
  }
}

std::vector<std::pair<std::string, std::string>> clear_bottlenecks() {
  const std::string inbound = "h2d: {words: 256, order: col_major}";
  const std::string reads = "repeat: {times: 20, steps: [d2h: {words: 1, at: [0, 0]}]}";
  return {
      {"memcpy.channel_rate", HostScript{.channels = 1, .steps = inbound}.text()},
      {"memcpy.port_rate", HostScript{.channels = 8, .steps = inbound}.text()},
      {"host.link_rate", HostScript{.machine = "cs2", .steps = inbound}.text()},
      {"memcpy.d2h.row_rate",
       HostScript{.size = {64, 16}, .steps = "d2h: {words: 4096, order: col_major, at: {y: 0}}"}
           .text()},
      {"memcpy.h2d.pe_rate", HostScript{.steps = "h2d: {words: 256, order: row_major}"}.text()},
      {"host.staging_rate", HostScript{.steps = inbound}.text() + "host.staging_rate: 1 GB/s"},
      {"host.copy_overhead",
       HostScript{.steps = "h2d: {words: 1, strips: 64, nonblock: true}"}.text()},
      {"host.call_overhead",
       HostScript{.size = {16, 16}, .steps = "repeat: {times: 100, steps: [launch]}"}.text()},
      {"host.tcp_overhead", HostScript{.machine = "cs2", .steps = reads}.text()},
      {"memcpy.restart_latency",
       "memcpy.restart_latency: 10 ms\nkernel: {name: custom, programs: [steps: [compute: {cycles: "
       "1e5}]], host: [launch: {nonblock: true}, h2d: {words: 1024}]}"},
      {"pe.costs.command", "machine: wse2-sim\nkernel: {name: bandwidth_test}"},
      {"fabric.clock", "kernel: {name: monte_carlo_pi, iterations: 20000}"},
  };
}

TEST(Phases, AddUpToTheRunAndTheLargestNamesTheBottleneck) {
  for (const auto& [key, scenario] : clear_bottlenecks()) {
    const nlohmann::json result = success_of(scenario);
    const nlohmann::json& phases = result.at("phases");
    EXPECT_EQ(result.at("bottleneck"), key) << phases;
    EXPECT_EQ(phases.at(0).at("key"), key);
    EXPECT_EQ(std::accumulate(phases.begin(), phases.end(), std::int64_t{0},
                              [](std::int64_t sum, const nlohmann::json& phase) {
                                return sum + phase.at("cycles").get<std::int64_t>();
                              }),
              result.at("cycles"))
        << key;
  }
}

}  // namespace
}  // namespace wafersim

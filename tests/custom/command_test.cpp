// Runs and checks custom workloads through the built program.
#include <fmt/format.h>

#include "tests/kernels/kernel_runs.hpp"

namespace wafersim {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

class Custom : public KernelRuns {
 protected:
  // The sections lie on lines 3, 4 and 5 of the file, whose name is returned.
  static std::string workload(std::string_view flows, std::string_view programs,
                              std::string_view host = "") {
    write("case.yaml",
          fmt::format("kernel:\n  name: custom\n  flows: {{{}}}\n  programs: [{}]\n  host: {}\n",
                      flows, programs, host));
    return "case.yaml";
  }
  static double cycles_of(const std::string& file, const std::string& settings = "") {
    return result_of(file, settings).at("metrics").at("kernel_cycles");
  }
  static int check(const std::string& arguments) { return run_wafersim("check " + arguments); }

  // `text` once for each number from 1 to `last`, which takes the place of {0}.
  static std::string numbered(int last, std::string_view text) {
    std::string all;
    for (int i = 1; i <= last; ++i) {
      all += fmt::format(fmt::runtime(text), i) + ", ";
    }
    return all;
  }
  static void expect_refusal(const std::string& file, const std::string& start,
                             const std::string& advice, const std::string& settings = "") {
    EXPECT_EQ(exit_status(file, settings), 2) << start;
    EXPECT_THAT(read("stderr"), AllOf(StartsWith("case.yaml:" + start), HasSubstr(advice)));
  }

  static constexpr std::string_view kNext = "next: {by: [1, 0]}";
};

TEST_F(Custom, EveryExampleRunsOnBothChipsAndAlikeWithoutLeases) {
  for (const auto& file :
       std::filesystem::directory_iterator(WAFERSIM_SOURCE_DIR "/scenarios/custom")) {
    for (const char* machine : {"machine=cs2", "machine=wse3-sim"}) {
      expect_same_without_trains("custom/" + file.path().stem().string(), machine);
    }
  }
}

TEST_F(Custom, TheResolvedScenarioRerunsTheCase) {
  const nlohmann::json first =
      result("custom/summa", "kernel.vars.b=5 fabric.defects.links=[[[1,1],[2,1]]]");
  const std::string printed = read("stdout");
  write("again.json", first.at("scenario").dump());
  EXPECT_EQ(result_of("again.json", "").at("metrics"), first.at("metrics"));
  write("again.json", nlohmann::ordered_json::parse(printed).at("scenario").dump());
  result_of("again.json", "");
  EXPECT_EQ(read("stdout"), printed);
}

TEST_F(Custom, ARelayTakesThePublishedTime) {
  EXPECT_THAT(metrics("custom/relay").at("marked_cycles").get<double>(), is_within(5, 659));
}

TEST_F(Custom, MarksTimeAPartOfAProgramAndCostNothing) {
  const std::string file =
      workload("",
               "{at: [0, 0], steps: [compute: {cycles: 7}, mark, compute: {cycles: 30}, mark, "
               "compute: {cycles: 500}]}");
  const nlohmann::json figures = result_of(file, "").at("metrics");
  EXPECT_EQ(figures.at("marked_cycles"), 30);
  EXPECT_EQ(figures.at("kernel_cycles"), 537);
}

TEST_F(Custom, StripsCutACopyIntoNearlyEqualCalls) {
  const std::string file =
      workload("", "", "[h2d: {words: 5, at: {x: 1..-1}, strips: 2}, d2h: {words: 5}]");
  const nlohmann::json host = result_of(file, "kernel.width=6 kernel.height=3").at("host");
  ASSERT_EQ(host.size(), 3);
  EXPECT_EQ(host[0].at("bytes"), 2 * 3 * 5 * 4);
  EXPECT_EQ(host[1].at("bytes"), 3 * 3 * 5 * 4);
  expect_refusal(file, "5", "strips", "kernel.width=2");
}

TEST_F(Custom, EnoughBuffersLeaveOnlyTheirDrainingAndFewerHideLess) {
  for (const auto& [name, key] : {std::pair{"custom/stream_in", "memcpy.west_buf"},
                                  std::pair{"custom/stream_out", "memcpy.east_buf"}}) {
    std::array<double, 4> exposed{};
    for (std::size_t columns = 0; columns < exposed.size(); ++columns) {
      exposed[columns] = cycles_of(scenario(name), fmt::format("{}={}", key, columns)) - 1e6;
    }
    EXPECT_THAT(exposed[3], is_within(10, 8 * 4096)) << name;
    EXPECT_EQ(std::ranges::adjacent_find(exposed, std::less_equal{}), exposed.end()) << name;
    EXPECT_THAT(
        result(name, "kernel.vars.busy=0").at("cycles").get<double>(),
        is_within(5, result(name, fmt::format("kernel.vars.busy=0 {}=0", key)).at("cycles")));
  }
}

TEST_F(Custom, RepeatsMultiplyAndAnOperationTakesItsLength) {
  const std::string file =
      workload("",
               "{at: [0, 0], steps: [{repeat: {times: 3, steps: [{repeat: {times: 5, steps: "
               "[{compute: {cycles: 100}}]}}, {compute: {op: fmacs, length: 1000}}]}}]}");
  EXPECT_EQ(cycles_of(file, "pe.costs.vector_setup=0 pe.costs.register_setup=0"), 3 * (500 + 1000));
}

TEST_F(Custom, AMessageMayExceedMemoryAndBeReceivedInOtherParts) {
  const std::string file = workload(kNext,
                                    "{at: [0, 0], steps: [{send: {flow: next, words: 9e6}}]},"
                                    "{at: [1, 0], steps: [{stream: {from: next, to: next, words: "
                                    "9e6, op: fsubs}}]},"
                                    "{at: [2, 0], steps: [{recv: {flow: next, words: 1}},"
                                    "{recv: {flow: next, words: 9e6 - 1, sync: true}}]}");
  EXPECT_THAT(cycles_of(file), is_within(1, 9e6));
  result("custom/halo", "kernel.vars.n=9000 kernel.width=4 kernel.height=4");
}

TEST_F(Custom, ATorusWithATransferOnEveryThreadRunsInPieces) {
  const std::string file = workload(
      "f1: {by: [1, 0], wrap: true}, f2: {by: [-1, 0], wrap: true},"
      "f3: {by: [0, 1], wrap: true}, f4: {by: [0, -1], wrap: true}",
      "{steps: [together: [" + numbered(4, "recv: {{flow: f{0}, words: 500}}") +
          numbered(4, "send: {{flow: f{0}, words: 500}}") + "]]}");
  for (const std::string machine : kAllPresets) {
    result_of(file, "kernel.height=3 pe.memory=1KiB machine=" + machine);
  }
}

TEST_F(Custom, WorkOnEachWordSetsAStreamsRate) {
  const std::string file =
      workload(kNext, "{steps: [{stream: {from: next, to: next, words: 1e4, cycles: 2}}]}");
  EXPECT_THAT(cycles_of(file), is_within(1, 3e4));
}

TEST_F(Custom, APathADetourAndAMulticastCrossTheLinksThatTheyShould) {
  const auto hops = [&](std::string_view flow, const std::string& settings = "") {
    const std::string all = "kernel.height=2 " + settings;
    const int commands = result_of(workload("", ""), all).at("fabric").at("wavelet_hops");
    const std::string file = workload(flow,
                                      "{at: [0, 0], steps: [{send: {flow: f, words: 10}}]},"
                                      "{at: {x: 3}, steps: [{recv: {flow: f, words: 10}}]}");
    return result_of(file, all).at("fabric").at("wavelet_hops").get<int>() - commands;
  };
  EXPECT_EQ(hops("f: {from: [0, 0], to: {x: 3}}"), 10 * 4);
  EXPECT_EQ(hops("f: {from: [0, 0], to: {x: 3}, path: [[0, 1], [3, 1], north]}"), 10 * 5);
  EXPECT_EQ(hops("f: {from: [0, 0], to: {x: 3}}", "fabric.defects.tiles=[[2,0]]"), 10 * 5);
}

TEST_F(Custom, AHaloSkipsDeadTilesAndGoesAroundDeadLinks) {
  result("custom/halo", "fabric.defects.tile_rate=0.03 fabric.defects.link_rate=0.02");
}

TEST_F(Custom, FlowsTakeTurnsInAQueueUnlessTheyComeAgain) {
  const std::string flows = numbered(9, "f{0}: {{from: [{0}, 0], to: [0, 0]}}");
  const std::string programs =
      numbered(9, "{{at: [{0}, 0], steps: [send: {{flow: f{0}, words: 40}}]}}") +
      "{at: [0, 0], steps: [" + numbered(9, "recv: {{flow: f{0}, words: 40}}") + "]}";
  result_of(workload(flows, programs), "kernel.width=10");
  expect_refusal(workload(flows, programs, "[launch, launch]"), "4: kernel.programs[9].steps[7]",
                 "input queue", "kernel.width=10");
}

TEST_F(Custom, ALaunchWaitsForTheRunBeforeAndTheResultForTheLast) {
  const nlohmann::json run =
      result_of(workload(kNext,
                         "{steps: [unblock, compute: {cycles: 1e6}, stream: {from: next, to: next, "
                         "words: 64}]}",
                         "[repeat: {times: 3, steps: [launch: {nonblock: true}]}]"),
                "");
  EXPECT_THAT(run.at("metrics").at("kernel_cycles").get<double>(), is_within(1, 3e6));
  EXPECT_GT(run.at("cycles"), 3e6);
}

TEST_F(Custom, AReadBackSeesTheLatestCopyToEachWordAndAPauseIsNoDeadlock) {
  const std::string file = workload("", "", R"([repeat: {times: 2, steps: [
      h2d: {words: 9, at: {x: 1..2}, nonblock: true}, d2h: {words: 12, nonblock: true},
      h2d: {words: 4, order: col_major}, d2h: {words: 7, order: col_major}, wait]}, wait: 1 s])");
  EXPECT_THAT(result_of(file, "kernel.height=3").at("time_us").get<double>(), is_within(1, 1e6));
}

TEST_F(Custom, MistakesThatHangExitWith3) {
  const std::string both = "a: {from: [0, 0], to: [1, 0]}, b: {from: [1, 0], to: [0, 0]}";
  const auto pair = [](std::string_view west, std::string_view east) {
    return fmt::format("{{at: [0, 0], steps: [{}]}}, {{at: [1, 0], steps: [{}]}}", west, east);
  };
  const std::string send = "send: {flow: a, words: 2}";
  const std::string recv = "recv: {flow: a, words: 2}";
  EXPECT_EQ(exit_status(workload(both, pair(send, recv)), ""), 0);
  EXPECT_EQ(exit_status(workload(both, pair(send, "recv: {flow: a, words: 3}")), ""), 3);
  for (const std::string& flows : {both, std::string{"a: {by: [1, 0]}, b: {by: [-3, 0]}"}}) {
    EXPECT_EQ(exit_status(workload(flows, pair(send, "recv: {flow: b, words: 2}")), ""), 3);
  }
  EXPECT_EQ(exit_status(workload(both, pair("recv: {flow: b, words: 2}, " + send,
                                            recv + ", send: {flow: b, words: 2}")),
                        ""),
            3);
  EXPECT_EQ(exit_status(workload("a: {from: [0, 0], to: [1, 0], path: []}", pair(send, recv)), ""),
            3);
  EXPECT_EQ(exit_status(workload("", "{unblock: never, steps: []}"), ""), 3);
}

TEST_F(Custom, AnEchoSurvivesOnlyWhatItsQueuesHold) {
  const auto echo = [](int words) {
    return exit_status(
        workload(
            "", fmt::format("{{steps: [stream: {{from: host, to: host, words: {}}}]}}", words),
            fmt::format("[launch, h2d: &copy {{words: {}, streaming: true}}, d2h: *copy]", words)),
        "kernel.width=1");
  };
  EXPECT_EQ(echo(8), 0);
  EXPECT_EQ(echo(100), 3);
}

TEST_F(Custom, AMistakeInTheFileNamesItsLineItsKeyAndWhatWouldWork) {
  const auto step = [](std::string_view text) {
    return workload(kNext, fmt::format("{{steps: [{}]}}", text));
  };
  const std::string first = "4: kernel.programs[0].steps[0]";
  expect_refusal(step("sned"), first, "did you mean send?");
  expect_refusal(step("send: {flow: nxt, words: 1}"), first + ".send.flow", "did you mean next?");
  expect_refusal(step("send: {flow: next}"), first + ".send needs `words`", "words: 64");
  expect_refusal(step("recv: {flow: next, words: $m}"), first + ".recv.words", "$width");
  expect_refusal(step("recv: {flow: next, words: 4 - $width}"), first, "= 0, but must be from 1");
  expect_refusal(step("compute: {op: fma, length: 1}"), first + ".compute.op", "fmacs");
  expect_refusal(step("repeat: {times: 1e6, steps: [repeat: {times: 1e6, steps: [unblock]}]}"),
                 first, "at most 100000000");
  expect_refusal(workload("f: {from: [0, 0], to: [4, 0]}", ""), "3: kernel.flows.f.to", "0 to 3");
  expect_refusal(workload("f: {by: [1, 0], color: 22}", ""), "3: kernel.flows.f", "reserved");
  expect_refusal(workload("f: {by: [1, 0], color: 2}", ""), "3: kernel.flows.f", "router (1, 0)");
  expect_refusal(workload(numbered(11, "f{0}: {{by: [1, 0]}}"), ""), "3: kernel.flows.f",
                 "22 colors are needed");
  expect_refusal(workload("", "{steps: []}, {at: [1, 0], steps: []}"), "4: kernel.programs[1]",
                 "PE (1, 0)");
  expect_refusal(workload("", "", "[h2d: {words: 20000}]"), "5: kernel.host[0].h2d", "12288");
  expect_refusal(workload("", "", "[wait: 5]"), "5: kernel.host[0].wait", "needs a unit");
  EXPECT_THAT(refusal("custom/halo", "kernel.vars.m=1"), HasSubstr("kernel.vars.n"));
}

using CheckCommand = Custom;

TEST_F(CheckCommand, ReportsTheFullestPe) {
  ASSERT_EQ(check(scenario("custom/halo")), 0);
  EXPECT_THAT(read("stdout"),
              AllOf(HasSubstr("16 x 16, at [4, 1] in a fabric of 23 x 18"),
                    ContainsRegex("colors +8 of 21, at .1, 1."),
                    ContainsRegex("input queues +4 of 7"), ContainsRegex("output queues +4 of 5")));
}

TEST_F(CheckCommand, PassesTheScenarioOfEveryKernel) {
  for (const auto& file : std::filesystem::directory_iterator(WAFERSIM_SOURCE_DIR "/scenarios")) {
    if (file.is_regular_file()) {
      EXPECT_EQ(check(fmt::format("'{}'", file.path().string())), 0) << read("stderr");
    }
  }
}

TEST_F(CheckCommand, FindsTheFirstBadHopOfARoute) {
  EXPECT_EQ(check(workload("f: {from: [0, 0], to: [3, 0], path: [east, east]}", "")), 2);
  EXPECT_THAT(read("stderr"),
              HasSubstr("(flow f) goes EAST from router (1, 0), but router (2, 0)"));
  EXPECT_EQ(check(scenario("color_swap") + " --set 'fabric.defects.tiles=[[2, 0]]'"), 2);
  EXPECT_THAT(read("stderr"), HasSubstr("from router (1, 0), but the tile (2, 0) is dead"));
}

TEST_F(CheckCommand, ARunThatWouldNotFitInMemoryIsRefused) {
  EXPECT_EQ(check(scenario("bandwidth_test") +
                  " --set fabric.dims=null --set kernel.width=750 --set kernel.height=994"
                  " --set pe.memory=1GiB --set kernel.pe_length=1e8"),
            2);
  EXPECT_THAT(read("stderr"), HasSubstr("of memory to simulate on 750 x 994 PEs"));
}

}  // namespace
}  // namespace wafersim

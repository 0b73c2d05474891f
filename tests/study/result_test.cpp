#include "study/result.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/scratch_folder.hpp"

namespace wafersim {
namespace {

using Result = ScratchFolder;

// At 850 MHz, 850 cycles are a microsecond.
RunResult stuck_run() {
  RunResult result;
  result.status = Status::kDeadlock;
  result.message = "stuck";
  result.cycles = 1700_cycles;
  result.metrics = {{"pi", 3.25}, {"sums", std::vector<std::int64_t>{20, 10}}};
  result.wavelet_hops = 7;
  result.host = {{CommandKind::kD2h, Bytes{500}, 425_cycles, 850_cycles, std::nullopt}};
  result.phases = {{{Phase::kNetwork, "host.tcp_overhead"}, 1700_cycles}};
  result.bottleneck = "host.tcp_overhead";
  return result;
}

TEST_F(Result, JsonHasTheDocumentedFields) {
  write("a.yaml", "kernel.name: toy");
  auto json = nlohmann::json::parse(result_json(Scenario("a.yaml", {}), stuck_run()));
  EXPECT_EQ(json["scenario"]["host"]["tcp_overhead"], "200 us");
  EXPECT_EQ(json["scenario"]["kernel"]["generate"]["density"], 0.1);
  json.erase("scenario");
  json.erase("version");
  EXPECT_EQ(json, nlohmann::json::parse(R"({
    "format": 1, "status": "deadlock", "message": "stuck", "cycles": 1700, "time_us": 2.0,
    "metrics": {"pi": 3.25, "sums": [20, 10]}, "fabric": {"wavelet_hops": 7},
    "host": [{"op": "d2h", "bytes": 500, "issued_us": 0.5, "returned_us": 1.0,
              "completed_us": null}],
    "phases": [{"phase": "network", "key": "host.tcp_overhead", "cycles": 1700, "time_us": 2.0}],
    "bottleneck": "host.tcp_overhead"})"));
}

TEST_F(Result, ItsScenarioGivesTheSameBytesFromAnotherFolder) {
  write("a.yaml", "machine: wse3-sim\nkernel: {name: toy, input: é m.mtx}\nsweep: {seed: [1, 2]}");
  Scenario first("a.yaml", {"host.link_rate=1.2345678901234567 GB/s", "seed=9007199254740993",
                            "kernel.generate.density=1e-7", "pe.memory=50kB"});
  first.resolve({.dims = {12, 3}, .offsets = {4, 1}, .core = {5, 1}});
  const std::string json = result_json(first, stuck_run());

  write("elsewhere/b.json", nlohmann::json::parse(json)["scenario"].dump());
  std::filesystem::current_path("elsewhere");
  const Scenario second("b.json", {});
  EXPECT_EQ(result_json(second, stuck_run()), json);
  EXPECT_EQ(second.config().host.link_rate, first.config().host.link_rate);
  EXPECT_EQ(second.config().fabric.dims, (Size{12, 3}));
}

TEST_F(Result, IsToldApartFromOtherFiles) {
  write("a.yaml", "kernel.name: toy");
  EXPECT_TRUE(is_result_json(result_json(Scenario("a.yaml", {}), {})));
  for (const char* other : {"", "notes", "[1]", R"({"format": 1, "status": "mine"})"}) {
    EXPECT_FALSE(is_result_json(other)) << other;
  }
}

TEST_F(Result, TheSummaryShowsStatusMetricsAndTotals) {
  write("a.yaml", "kernel.name: toy");
  const std::string summary = result_summary(Scenario("a.yaml", {}), stuck_run());
  for (const char* part :
       {"toy on cs2: deadlock", "3.25", "[20, 10]", "1700 cycles, 2.000 us", "1 d2h (500 B)"}) {
    EXPECT_THAT(summary, testing::HasSubstr(part));
  }
}

}  // namespace
}  // namespace wafersim

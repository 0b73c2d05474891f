// Runs the built program through a shell, as a user would.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>

#include "tests/program_runs.hpp"

namespace wafersim {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

class Cli : public ProgramRuns {
 protected:
  void SetUp() override {
    ProgramRuns::SetUp();
    write("case.yaml", "kernel:\n  name: bandwidth_test\n  width: 5\n  height: 5\n");
  }

  static Outcome wafersim(const std::string& arguments) {
    return {run_wafersim(arguments), read("stdout"), read("stderr")};
  }
};

TEST_F(Cli, HelpAndVersionGoToStandardOutput) {
  EXPECT_THAT(wafersim("--version").out, testing::MatchesRegex("wafersim [0-9.]+\n"));
  const Outcome help = wafersim("run --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--set KEY=VALUE"));
}

TEST_F(Cli, BadInputExitsWith2AndPrintsNoResult) {
  for (const char* arguments : {"", "walk", "run", "run absent.yaml", "run case.yaml --jsn",
                                "run case.yaml --set seed", "describe nonsense"}) {
    const Outcome outcome = wafersim(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_NE(outcome.err, "") << arguments;
  }
}

TEST_F(Cli, StandardOutputHoldsTheResultAloneAndStandardErrorTheWallTime) {
  const Outcome outcome = wafersim("run --set 'fabric.dims=[13, 8]' case.yaml --set seed=3 --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto result = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(result.at("status"), "ok");
  EXPECT_EQ(result.at("scenario").at("fabric").at("dims"), nlohmann::json::parse("[13, 8]"));
  EXPECT_EQ(result.at("scenario").at("seed"), 3);
  EXPECT_THAT(outcome.err, testing::MatchesRegex("wall time: [0-9.]+ s\n"));
}

TEST_F(Cli, ASavedScenarioRerunsToTheSameBytes) {
  ASSERT_THAT(wafersim("run case.yaml --out first").out, StartsWith("bandwidth_test on cs2: ok"));
  const std::string result = read("first/result.json");
  write("again.json", nlohmann::json::parse(result).at("scenario").dump());
  EXPECT_EQ(wafersim("run again.json --json").out, result);
}

TEST_F(Cli, AProgramThatDoesNotFitIsTracedToItsLine) {
  write("case.yaml", read("case.yaml") + "fabric.dims: 11x7\n");
  const Outcome outcome = wafersim("run case.yaml");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, StartsWith("case.yaml:5: fabric.dims is [11, 7]"));
}

TEST_F(Cli, ReachingALimitExitsWith4AndStillGivesAResult) {
  const Outcome outcome = wafersim("run case.yaml --json --set limits.cycles=10");
  EXPECT_EQ(outcome.status, 4);
  EXPECT_EQ(nlohmann::json::parse(outcome.out).at("status"), "limit");
}

TEST_F(Cli, InitPrintsAScenarioThatRunsForEveryKernel) {
  const auto schema = nlohmann::json::parse(wafersim("schema").out);
  const auto kernels = schema.at("/properties/kernel/properties/name/anyOf/0/enum"_json_pointer);
  ASSERT_FALSE(kernels.empty());
  for (const std::string kernel : kernels) {
    write("start.yaml", wafersim("init " + kernel).out);
    EXPECT_THAT(wafersim("run start.yaml").out, StartsWith(kernel + " on cs2: ok"));
    EXPECT_EQ(wafersim("sweep start.yaml").status, 0) << kernel;
  }
}

TEST_F(Cli, InitPrintsAnExampleByNameAndListsTheNamesForAnyOther) {
  EXPECT_EQ(wafersim("init halo").out, read(WAFERSIM_SOURCE_DIR "/scenarios/custom/halo.yaml"));
  const Outcome outcome = wafersim("init hallo");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("matvec"), HasSubstr("halo")));
}

TEST_F(Cli, TheReferencePageIsCurrent) {
  EXPECT_TRUE(wafersim("document reference").out == read(WAFERSIM_SOURCE_DIR "/docs/reference.md"))
      << "run scripts/update-reference";
}

TEST_F(Cli, AMachineWithTooFewQueuesIsBadInput) {
  const Outcome outcome = wafersim("run case.yaml --set pe.input_queues=[4,4,4]");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("lists 3 queues, but bandwidth_test needs 5"));
}

// The mean route of a transpose on n x n crosses 1 + 2 (n^2 - 1) / 3n routers.
TEST_F(Cli, AHopelessTransposeIsRefusedByItsMeanLoad) {
  write("big.yaml", "kernel: {name: traffic, pattern: transpose, width: 700, height: 700}");
  const Outcome outcome = wafersim("run big.yaml");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("at least 467 colors"));
}

TEST_F(Cli, OutSparesAFileThatTheUserWrote) {
  write("out/result.json", "{}");
  EXPECT_EQ(wafersim("run case.yaml --out out").status, 2);
  EXPECT_EQ(read("out/result.json"), "{}");
}

TEST_F(Cli, AFullDiskIsAnError) {
  const Outcome outcome = wafersim("run case.yaml >/dev/full");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("No space left"));
}

TEST_F(Cli, AClosedPipeIsAnError) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  close(ends[0]);
  const Outcome outcome = wafersim(fmt::format("describe >&{}", ends[1]));
  close(ends[1]);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("Broken pipe"));
}

}  // namespace
}  // namespace wafersim

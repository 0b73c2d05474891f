// Runs `wafersim validate` through the built program.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "study/validation/case.hpp"
#include "tests/kernels/kernel_runs.hpp"
#include "tests/public_data.hpp"

namespace wafersim {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Validate : public ProgramRuns {
 protected:
  static int validate(const std::string& arguments) {
    return run_wafersim("validate " + arguments);
  }

  static nlohmann::json card(const std::string& arguments, int status = 0) {
    EXPECT_EQ(validate(arguments + " --json"), status) << read("stderr");
    return read_json("stdout");
  }
  // On this machine each of the first two calls takes 100 us and moves 4,000 bytes, and the run
  // ends 1 ms later. The wafer takes under 2 us for each.
  static void write_case(const std::string& file, const std::string& section) {
    write(file, fmt::format("x-case: {{{}}}\n"
                            "machine: wse2-sim\n"
                            "host.copy_overhead: 100 us\n"
                            "kernel: {{name: custom, width: 1, host: [repeat: {{times: 2, steps: "
                            "[h2d: {{words: 1000, nonblock: true}}]}}, wait: 1 ms]}}\n",
                            section));
  }
  static double predicted(const std::string& section) {
    write_case("mine.yaml", "published: 1, " + section);
    return card("mine.yaml").at("cases").at(0).at("predicted");
  }
};

TEST_F(Validate, EveryBuiltInCaseKeepsItsBound) {
  const nlohmann::json all = card("");
  EXPECT_EQ(all.at("status"), "ok");
  EXPECT_EQ(all.at("cases").size(), built_in_cases().size());
  for (const nlohmann::json& one : all.at("cases")) {
    EXPECT_EQ(one.at("status"), one.at("id") == "spmv-01" ? "skipped" : "ok") << one;
    EXPECT_TRUE(one.at("bound_percent").is_number()) << one;
  }
  const nlohmann::json& summary = all.at("summary");
  EXPECT_LE(summary.at("wafer").at("mean_error_percent"), 5);
  EXPECT_LE(summary.at("host").at("mean_error_percent"), 12);
  EXPECT_GE(3 * summary.at("held_out").at("cases").get<std::size_t>(), all.at("cases").size());
}

TEST_F(Validate, TheMatrixCaseSaysThatItWasSkippedWithoutItsFile) {
  EXPECT_EQ(validate("spmv-01"), 0);
  EXPECT_THAT(read("stdout"), ContainsRegex("spmv-01 +5111 +skipped .*--matrix"));
  EXPECT_EQ(validate("spmv-01 --matrix absent.mtx"), 2);
}

TEST_F(Validate, TheMatrixCaseKeepsItsBoundWithItsFile) {
  const std::filesystem::path matrix = public_matrices() / "sdk/rmat4.4x4.lb.mtx";
  if (!std::filesystem::exists(matrix)) {
    GTEST_SKIP() << "there is no " << matrix;
  }
  const nlohmann::json one = card(fmt::format("spmv-01 --matrix '{}'", matrix.string()));
  EXPECT_EQ(one.at("cases").at(0).at("status"), "ok");
}

TEST_F(Validate, TheCasesAreTheScoredMeasurements) {
  const std::filesystem::path path = public_data() / "measurements.csv";
  if (!std::filesystem::exists(path)) {
    GTEST_SKIP() << "there is no " << path;
  }
  std::set<std::string> scored;
  std::istringstream lines(read(path));
  for (std::string line; std::getline(lines, line);) {
    if (line.find(",scored,") != std::string::npos) {
      scored.insert(line);
    }
  }
  const std::vector<ValidationCase> cases = built_in_cases();
  EXPECT_EQ(cases.size(), scored.size());
  for (const ValidationCase& one : cases) {
    EXPECT_THAT(scored,
                testing::Contains(AllOf(testing::StartsWith(one.id + ","),
                                        HasSubstr(fmt::format(",{},{},{},", one.published,
                                                              one.unit->name, one.source)))));
  }
}

TEST_F(Validate, AWorseMachineBreaksABoundAndExitsWithOne) {
  EXPECT_EQ(validate("io-01 --set pe.costs.command=500"), 1);
  EXPECT_THAT(read("stdout"),
              AllOf(ContainsRegex("io-01 +649 +[0-9]+ +cycles +\\+[0-9.]+% +fitted"),
                    HasSubstr("[1] Sameeranjoshi/csl-examples")));
  EXPECT_THAT(read("stderr"), ContainsRegex("io-01: the error is .* over its bound"));
}

TEST_F(Validate, ARunThatDoesNotFinishFailsItsCase) {
  const nlohmann::json cut_short = card("io-01 --set limits.cycles=10", 1);
  EXPECT_EQ(cut_short.at("cases").at(0).at("status"), "failed");
  EXPECT_THAT(read("stderr"), HasSubstr("limits.cycles"));
}

TEST_F(Validate, ReadsMetricsAndSpansInAnyUnit) {
  EXPECT_THAT(predicted("unit: ms, metric: cycles"), is_within(0.01, 1.2));
  EXPECT_THAT(predicted("unit: cycles, metric: time_us"), is_within(0.01, 1200 * 850));
  EXPECT_THAT(predicted("unit: us, commands: [0, -1]"), is_within(0.01, 200));
  EXPECT_THAT(predicted("unit: us, commands: [0, 1], less: [-1, -1]"), is_within(0.01, 100));
  EXPECT_THAT(predicted("unit: MB/s, commands: [0, 1], less: [1, 1]"), is_within(0.01, 40));
  EXPECT_THAT(predicted("unit: cycles, commands: [1, 1], until: completed"),
              AllOf(testing::Gt((100 * 850) + 1000), testing::Lt(102 * 850)));
}

TEST_F(Validate, SummarizesFittedAndHeldOutCasesApart) {
  write_case("a.yaml", "published: 160, unit: us, commands: [0, 1], fitted: true");
  write_case("b.yaml", "published: 400, unit: us, commands: [0, 1]");
  write_case("c.yaml", "published: 250, unit: us, commands: [0, 1], group: wafer");
  const nlohmann::json summary = card("a.yaml b.yaml c.yaml").at("summary");
  EXPECT_DOUBLE_EQ(summary.at("fitted").at("mean_error_percent"), 25);
  EXPECT_DOUBLE_EQ(summary.at("held_out").at("mean_error_percent"), (50 + 20) / 2.0);
  EXPECT_DOUBLE_EQ(summary.at("held_out").at("worst_error_percent"), 50);
  EXPECT_EQ(summary.at("host").at("cases"), 2);
}

TEST_F(Validate, RefusesABadCaseAndNamesItsFile) {
  for (const auto& [section, advice] : std::vector<std::pair<std::string, std::string>>{
           {"published: 1, unit: us", "either `metric` or `commands`"},
           {"published: 1, unit: us, metrc: cycles", "did you mean"},
           {"published: 1, unit: furlongs, metric: cycles", "gb/s"},
           {"published: 1, unit: GB/s, metric: cycles", "can be given in GB/s"},
           {"published: 1, unit: us, commands: [0, 2]", "2 host commands"},
           {"published: 1, unit: us, commands: [0, 0], less: [0, 1]", "takes no time"}}) {
    write_case("mine.yaml", section);
    EXPECT_EQ(validate("mine.yaml"), 2) << section;
    EXPECT_THAT(read("stderr"), AllOf(testing::StartsWith("mine.yaml:"), HasSubstr(advice)));
  }
  EXPECT_EQ(validate("io-99"), 2);
  EXPECT_EQ(validate("io-01 --set memcpy.chanels=2"), 2);
}

}  // namespace
}  // namespace wafersim

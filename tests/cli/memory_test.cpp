// Runs the built program under limits on its address space.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <array>
#include <ostream>

#include "tests/program_runs.hpp"

namespace wafersim {
namespace {

using testing::HasSubstr;

class LowMemory : public ProgramRuns {};

TEST_F(LowMemory, ARunThatLacksMemoryEndsWithAMessageWhereverThatHappens) {
  write("small.yaml",
        "kernel: {name: spmv, width: 24, height: 24, generate: {rows: 1e5, nnz: 5e5}}");
  std::string messages;
  int megabytes = 42;
  for (int status = 2; status != 0; megabytes += 4) {
    status = run_wafersim("run small.yaml", fmt::format("ulimit -v {}", megabytes * 1024));
    ASSERT_THAT(status, testing::AnyOf(0, 2)) << megabytes << " MB: " << read("stderr");
    ASSERT_LT(megabytes, 400);
    messages += read("stderr");
  }
  EXPECT_THAT(messages, HasSubstr("of memory to simulate on 24 x 24 PEs"));
  EXPECT_THAT(messages, HasSubstr("out of memory"));
}

TEST_F(LowMemory, AMatrixFileTooLargeForMemoryIsRefusedBeforeItsEnd) {
  std::string matrix = "%%MatrixMarket matrix coordinate pattern general\n9 9 50000000\n";
  for (int entry = 0; entry < 200'000; ++entry) {
    matrix += "1 1\n";
  }
  write("large.mtx", matrix);
  write("large.yaml", "kernel: {name: spmv, matrix: large.mtx}");
  EXPECT_EQ(run_wafersim("run large.yaml", "ulimit -v 1000000"), 2);
  EXPECT_THAT(read("stderr"), HasSubstr("declares need about 1.2 GB of memory"));
}

struct SizedRun {
  const char* name;
  const char* scenario;
  const char* options = "";
  // The most by which the estimate may exceed the need.
  double excess = 1.25;

  friend std::ostream& operator<<(std::ostream& out, const SizedRun& run) {
    return out << run.name;
  }
};

class MemoryEstimate : public ProgramRuns, public testing::WithParamInterface<SizedRun> {
 protected:
  static int run(const std::string& shell_setup = ":") {
    return run_wafersim(fmt::format("run case.yaml {}", GetParam().options), shell_setup);
  }

  // A run may use three quarters of a limit this small.
  static int run_within(double kibibytes) {
    return run(fmt::format("ulimit -v {:.0f}", kibibytes * 4 / 3));
  }
};

TEST_P(MemoryEstimate, IsAtOrALittleAboveWhatTheRunTakes) {
  write("case.yaml", GetParam().scenario);
  ASSERT_EQ(run(), 0) << read("stderr");
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const auto taken = static_cast<double>(usage.ru_maxrss);  // NOLINT(*-union-access)

  // The system's choice of pages moves the need a little.
  EXPECT_EQ(run_within(0.97 * taken), 2);
  EXPECT_THAT(read("stderr"), HasSubstr("of memory to simulate"));
  EXPECT_EQ(run_within(GetParam().excess * taken), 0) << read("stderr");
}

constexpr auto kSizedRuns = std::to_array<SizedRun>({
    {"Copy", "kernel: {name: bandwidth_test, width: 200, height: 200, pe_length: 100}"},
    {"CopyWithStatistics", "kernel: {name: bandwidth_test, width: 200, height: 200}", "--out out"},
    {"ManyCalls", R"(
memcpy.channels: 16
kernel: {name: bandwidth_test, width: 1, height: 16, loop_count: 35000})",
     "", 1.8},
    {"Matvec", "kernel: {name: matvec, width: 300, height: 300, tile_size: 4}"},
    {"Allreduce", R"(
kernel: {name: collective, op: allreduce, algorithm: two_phase, width: 180, height: 180})"},
    {"LongMessages", R"(
kernel: {name: traffic, width: 230, height: 230, cycles: 300, message_words: 200, load: 1})"},
    {"Multicast", R"(
kernel:
  name: custom
  width: 220
  height: 220
  flows: {row: {from: {x: 0}, along: row}, column: {from: {y: 0}, along: column}}
  programs:
    - steps: [{send: {flow: row, words: 64}}, {recv: {flow: row, words: 64}},
              {send: {flow: column, words: 64}}, {recv: {flow: column, words: 64}}])"},
    {"SendsThatTakeTurns", R"(
kernel:
  name: custom
  width: 110
  height: 110
  vars: {n: 500}
  flows: {e: {by: [1, 0]}, w: {by: [-1, 0]}, s: {by: [0, 1]}, n: {by: [0, -1]}}
  programs:
    - steps:
        - together: [{send: {flow: e, words: $n}}, {recv: {flow: e, words: $n}},
                     {send: {flow: w, words: $n}}, {recv: {flow: w, words: $n}},
                     {send: {flow: s, words: $n}}, {recv: {flow: s, words: $n}},
                     {send: {flow: n, words: $n}}, {recv: {flow: n, words: $n}}])"},
    {"ParkedStream", R"(
memcpy.east_buf: 10
kernel:
  name: custom
  width: 60
  height: 80
  programs: [{steps: [{send: {flow: host, words: 1024}}]}]
  host: [{launch: {nonblock: true}}, {d2h: {words: 1024, order: col_major, streaming: true}}])",
     "", 1.7},
    {"DenseSpmv", "kernel: {name: spmv, width: 44, height: 44, generate: {rows: 8000, nnz: 7e6}}"},
    {"BalancedSpmv", R"(
kernel: {name: spmv, width: 44, height: 44, balance: true,
         generate: {kind: rmat, rows: 3e4, nnz: 4e6}})"},
});

INSTANTIATE_TEST_SUITE_P(Kernels, MemoryEstimate, testing::ValuesIn(kSizedRuns),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace wafersim

// Plants mistakes in custom workloads, and reads the first lines of what the program says of them.
#include <fmt/format.h>

#include "tests/kernels/kernel_runs.hpp"

namespace wafersim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Hang : public KernelRuns {
 protected:
  // The programs lie on lines 5 and 6, and the host's script on line 7.
  static std::vector<std::string> lines_of(std::string_view flows, std::string_view first,
                                           std::string_view second,
                                           std::string_view host = "[launch]",
                                           const std::string& settings = "kernel.width=2",
                                           int status = 3) {
    write("hang.yaml", fmt::format("kernel:\n  name: custom\n  flows: {{{}}}\n  programs:\n"
                                   "    - {}\n    - {}\n  host: {}\n",
                                   flows, first, second, host));
    EXPECT_EQ(exit_status("hang.yaml", "kernel.height=1 " + settings), status) << read("stderr");
    std::istringstream text(read("stderr"));
    std::vector<std::string> lines;
    for (std::string line; std::getline(text, line);) {
      lines.push_back(line);
    }
    lines.resize(std::max<std::size_t>(lines.size(), 4));
    return lines;
  }

  static constexpr std::string_view kBothWays = "east: {by: [1, 0]}, west: {by: [-1, 0]}";
};

TEST_F(Hang, AMissingRouteIsNamedAtItsRouter) {
  const auto lines = lines_of("far: {from: [0, 0], to: [2, 0], path: [east]}",
                              "{at: {x: 0}, steps: [{send: {flow: far, words: 50}}]}",
                              "{at: {x: 2}, steps: [{recv: {flow: far, words: 50}}]}", "[launch]",
                              "kernel.width=3");
  EXPECT_THAT(lines[0], HasSubstr("a route is missing"));
  EXPECT_THAT(lines[1], AllOf(HasSubstr("PE (0, 0) waits to send on flow far"),
                              HasSubstr("hang.yaml:5"), HasSubstr("router (1, 0) has no route")));
}

TEST_F(Hang, AShortSendGivesTheWordsExpectedAndReceivedThoughItClosesACycle) {
  const auto lines = lines_of(
      kBothWays,
      "{at: {x: 0}, steps: [{send: {flow: east, words: 60}}, {recv: {flow: west, words: 1}}]}",
      "{at: {x: 1}, steps: [{recv: {flow: east, words: 64}}, {send: {flow: west, words: 1}}]}");
  EXPECT_THAT(lines[0], HasSubstr("a send is shorter than its receive"));
  EXPECT_THAT(lines[1], AllOf(HasSubstr("PE (1, 0) waits to receive on flow east"),
                              HasSubstr("input queue"), HasSubstr("hang.yaml:6"),
                              HasSubstr("60 of 64 words"), HasSubstr("PE (0, 0) is not sending")));
  EXPECT_THAT(read("stderr"), HasSubstr("held up: host command 1, the launch"));
  EXPECT_EQ(read_json("stdout").at("status"), "deadlock");
}

TEST_F(Hang, AReceiveOnTheWrongFlowNamesBothFlows) {
  const auto lines = lines_of("one: {by: [1, 0]}, other: {by: [1, 0]}",
                              "{at: {x: 0}, steps: [{send: {flow: one, words: 100}}]}",
                              "{at: {x: 1}, steps: [{recv: {flow: other, words: 100}}]}");
  EXPECT_THAT(lines[1], AllOf(HasSubstr("PE (1, 0) waits to receive on flow other"),
                              HasSubstr("meanwhile flow one")));
}

TEST_F(Hang, TwoPesThatWaitForEachOtherAreACycle) {
  const auto lines = lines_of(
      kBothWays,
      "{at: {x: 0}, steps: [{recv: {flow: west, words: 8}}, {send: {flow: east, words: 8}}]}",
      "{at: {x: 1}, steps: [{recv: {flow: east, words: 8}}, {send: {flow: west, words: 8}}]}");
  EXPECT_THAT(lines[0], HasSubstr("a wait cycle: PE (0, 0) -> PE (1, 0) -> PE (0, 0)"));
  EXPECT_THAT(lines[1], HasSubstr("hang.yaml:5"));
  EXPECT_THAT(lines[2], HasSubstr("hang.yaml:6"));
}

TEST_F(Hang, ThousandsOfPesStuckAlikeAreOneLine) {
  const auto lines = lines_of(kBothWays, "{at: {x: 0}, steps: [{compute: {cycles: 1}}]}",
                              "{at: {x: 1..49}, steps: [{recv: {flow: east, words: 8}}]}",
                              "[launch]", "kernel.width=50 kernel.height=60");
  EXPECT_THAT(lines[1], AllOf(HasSubstr("PE (0, 0) has finished"), HasSubstr("59 more PEs alike")));
  EXPECT_THAT(lines[2], HasSubstr("2879 more PEs alike"));
  EXPECT_THAT(lines[3], HasSubstr("held up"));
}

TEST_F(Hang, ACommandStreamThatIsNeverUnblockedNamesItsPeAndTheLaunch) {
  const auto lines = lines_of(kBothWays, "{at: {x: 0}, steps: [{compute: {cycles: 1}}]}",
                              "{at: {x: 1}, unblock: never, steps: [{compute: {cycles: 1}}]}");
  EXPECT_THAT(lines[1], AllOf(HasSubstr("PE (1, 0) never unblocked its command stream"),
                              HasSubstr("hang.yaml:7")));
}

TEST_F(Hang, AnEchoLongerThanItsQueuesNamesBothCopies) {
  const auto lines =
      lines_of(kBothWays, "{at: {x: 0}, steps: [{stream: {from: host, to: host, words: 200}}]}",
               "{at: {x: 1}, steps: [{compute: {cycles: 1}}]}",
               "[launch, {h2d: {words: 200, at: {x: 0}, streaming: true}}, {d2h: {words: 200, at: "
               "{x: 0}, streaming: true}}]");
  EXPECT_THAT(lines[1],
              AllOf(HasSubstr("PE (0, 0) waits to send"), HasSubstr("no streaming d2h can start"),
                    HasSubstr("host command 2, the streaming h2d")));
}

TEST_F(Hang, WordsThatNobodyReceivesFailTheRun) {
  const auto lines = lines_of(kBothWays, "{at: {x: 0}, steps: [{send: {flow: east, words: 10}}]}",
                              "{at: {x: 1}, steps: [{recv: {flow: east, words: 7}}]}", "[launch]",
                              "kernel.width=2", 1);
  EXPECT_THAT(lines[0], HasSubstr("undelivered"));
  EXPECT_THAT(lines[1], HasSubstr("PE (1, 0) holds 3 undelivered wavelets of flow east"));
}

}  // namespace
}  // namespace wafersim

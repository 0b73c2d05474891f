// Reads the CSV files of `run --out`, and compares them with figures worked out on paper.
#include <map>
#include <sstream>

#include "tests/records/recorded_runs.hpp"

namespace wafersim {
namespace {

class StatisticsCsv : public RecordedRuns {
 protected:
  using Row = std::map<std::string, std::string>;

  static std::vector<Row> rows_of(const std::string& file) {
    std::istringstream lines(read("out/" + file));
    std::string header;
    std::getline(lines, header);
    std::vector<Row> rows;
    for (std::string line; std::getline(lines, line);) {
      std::istringstream names(header);
      std::istringstream cells(line);
      Row& row = rows.emplace_back();
      for (std::string name; std::getline(names, name, ',');) {
        std::getline(cells, row[name], ',');
      }
    }
    return rows;
  }
  static std::int64_t total(const std::string& file, const std::string& column,
                            const Row& matching = {}) {
    std::int64_t sum = 0;
    for (const Row& row : rows_of(file)) {
      sum += std::ranges::includes(row, matching) ? std::stoll(row.at(column)) : 0;
    }
    return sum;
  }
  static void expect_every_pe_accounts_for_the_run() {
    const std::vector<Row> pes = rows_of("pes.csv");
    const std::int64_t cycles = read_json("out/result.json").at("cycles");
    EXPECT_EQ(pes.size(), 4U * 3U);
    for (const Row& pe : pes) {
      EXPECT_EQ(std::stoll(pe.at("busy (cycles)")) + std::stoll(pe.at("waiting (cycles)")) +
                    std::stoll(pe.at("blocked (cycles)")) + std::stoll(pe.at("idle (cycles)")),
                cycles);
    }
  }
};

TEST_F(StatisticsCsv, LinkCountsAreWordsTimesHops) {
  ASSERT_EQ(run(kCorner, "--out out"), 0) << read("stderr");
  std::vector<std::string> route;
  for (Row row : rows_of("links.csv")) {
    if (row["color"] == "5") {
      route.push_back(fmt::format("{},{} {} {}", row["x"], row["y"], row["port"], row["wavelets"]));
    }
  }
  EXPECT_THAT(route, testing::UnorderedElementsAre("0,0 EAST 10", "1,0 EAST 10", "2,0 EAST 10",
                                                   "3,0 SOUTH 10", "3,1 SOUTH 10", "3,2 RAMP 10"));
  EXPECT_EQ(total("links.csv", "wavelets") - total("links.csv", "wavelets", {{"port", "RAMP"}}),
            read_json("out/result.json").at("fabric").at("wavelet_hops"));
}

TEST_F(StatisticsCsv, ASlowReceiverStallsTheRouteAndBlocksTheSender) {
  ASSERT_EQ(run(kCorner,
                "--out out --set kernel.vars.sent=500 --set kernel.vars.taken=500 "
                "--set kernel.vars.busy=10000"),
            0);
  expect_every_pe_accounts_for_the_run();
  EXPECT_GE(total("pes.csv", "busy (cycles)", {{"x", "3"}, {"y", "2"}}), 10'000 + 500);
  // The route holds far fewer than 500 words, so it is full for nearly all of the computation.
  EXPECT_GT(total("pes.csv", "blocked (cycles)", {{"x", "0"}, {"y", "0"}}), 9'000);
  EXPECT_GT(total("links.csv", "stalls (cycles)", {{"x", "1"}, {"color", "5"}}), 9'000);
}

TEST_F(StatisticsCsv, ChannelsAndBuffersCarryTheirRowsWords) {
  constexpr int kRowWords = 16 * 4096;
  ASSERT_EQ(run("scenarios/studies/edge_buffer",
                "--out out --set memcpy.channels=4 --set memcpy.west_buf=6 "
                "--set kernel.vars.busy=2000000"),
            0);
  const Row inbound{{"channel", "1"}, {"direction", "h2d"}};
  EXPECT_EQ(total("channels.csv", "moved (words)", inbound), 2 * kRowWords);
  EXPECT_NEAR(static_cast<double>(total("channels.csv", "busy (cycles)", inbound)),
              2 * kRowWords * 32 / 7e9 * 850e6, 10);
  EXPECT_EQ(total("channels.csv", "moved (words)", {{"direction", "d2h"}}), 0);

  const Row buffer{{"y", "3"}, {"side", "west"}};
  EXPECT_EQ(total("buffers.csv", "moved (words)", buffer), kRowWords);
  // All but the few words that fit in the first PE's queue wait there for the kernel.
  EXPECT_NEAR(static_cast<double>(total("buffers.csv", "peak (words)", buffer)), kRowWords, 32);
}

TEST_F(StatisticsCsv, ARunThatHangsOrIsCutShortHasThemToo) {
  ASSERT_EQ(run(kCorner, "--out out --set kernel.vars.taken=11"), 3);
  expect_every_pe_accounts_for_the_run();
  EXPECT_EQ(total("links.csv", "wavelets", {{"color", "5"}}), 10 * (5 + 1));

  ASSERT_EQ(run(kCorner, "--out out --set limits.cycles=100"), 4);
  expect_every_pe_accounts_for_the_run();
  EXPECT_EQ(total("links.csv", "wavelets", {{"color", "5"}}), 0);
}

TEST_F(StatisticsCsv, AUsersFileStopsTheRunBeforeItStarts) {
  write("out/links.csv", "x,y\nmine,too\n");
  EXPECT_EQ(run(kCorner, "--out out"), 2);
  EXPECT_EQ(read("out/links.csv"), "x,y\nmine,too\n");
  EXPECT_FALSE(std::filesystem::exists("out/result.json"));
}

}  // namespace
}  // namespace wafersim

// Reads the files of `run --trace`. gtkwave_test.py checks the contents of a VCD.
#include <map>
#include <set>

#include "tests/records/recorded_runs.hpp"

namespace wafersim {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class TraceFile : public RecordedRuns {
 protected:
  // The slices of trace.json by track, as in "PE (0, 0)/tasks".
  static std::map<std::string, std::vector<json>> tracks() {
    std::map<std::int64_t, std::string> names;
    std::map<std::string, std::vector<json>> slices;
    const json trace = read_json("trace.json");
    for (const json& event : trace.at("traceEvents")) {
      if (event.at("ph") == "M") {
        names[event.at(event.at("name") == "process_name" ? "pid" : "tid")] =
            event.at("args").at("name");
      } else if (event.at("ph") == "X") {
        slices[names.at(event.at("pid")) + '/' + names.at(event.at("tid"))].push_back(event);
      }
    }
    return slices;
  }
  static std::set<std::string> traced_pes() {
    std::set<std::string> pes;
    for (const auto& [track, slices] : tracks()) {
      if (track.starts_with("PE")) {
        pes.insert(track.substr(0, track.find('/')));
      }
    }
    return pes;
  }
};

TEST_F(TraceFile, RecordingChangesNeitherTheResultNorTheStatistics) {
  for (const char* name : {"bandwidth_test", "color_swap", "spmv", "traffic", "custom/summa",
                           "custom/stream_in", "custom/halo_paired"}) {
    const std::string scenario = std::string("scenarios/") + name;
    ASSERT_EQ(run(scenario, "--json"), 0) << name;
    const std::string plain = read("stdout");
    ASSERT_EQ(run(scenario, "--out counted"), 0) << name;
    ASSERT_EQ(run(scenario, "--out traced --trace vcd --trace perfetto --trace-region 1..-1,0"), 0);
    EXPECT_EQ(read("counted/result.json"), plain) << name;
    for (const std::string file : {"result.json", "pes.csv", "links.csv", "buffers.csv"}) {
      EXPECT_EQ(read("traced/" + file), read("counted/" + file)) << name << ' ' << file;
    }
  }
}

TEST_F(TraceFile, PerfettoHasEveryCallAndEachPesPartInACopy) {
  ASSERT_EQ(run("scenarios/bandwidth_test", "--json --trace perfetto --set kernel.loop_count=1"),
            0);
  EXPECT_THAT(read("stderr"), HasSubstr("trace: trace.json\n"));
  const json commands = read_json("stdout").at("host");
  auto slices = tracks();
  ASSERT_EQ(slices["host/calls"].size(), commands.size());
  for (std::size_t i = 0; i < commands.size(); ++i) {
    EXPECT_EQ(slices["host/calls"][i]["name"], commands[i]["op"]);
    EXPECT_NEAR(slices["host/calls"][i]["ts"], commands[i]["issued_us"], 0.001);
  }
  EXPECT_EQ(slices["channel 0/h2d"].at(0)["args"]["words"], 5 * 5 * 5);
  EXPECT_EQ(slices["PE (4, 2)/microthread 0"].at(0)["args"]["elements"], 5);
  EXPECT_FALSE(slices["PE (4, 2)/tasks"].empty());
}

TEST_F(TraceFile, SlicesOnATrackDoNotOverlap) {
  ASSERT_EQ(run("scenarios/spmv", "--trace perfetto"), 0);
  EXPECT_EQ(traced_pes().size(), 4U * 4U);
  for (const auto& [track, slices] : tracks()) {
    double free_from = 0;
    for (const json& slice : slices) {
      EXPECT_GT(slice["ts"].get<double>() + 1e-6, free_from) << track << slice;
      free_from = slice["ts"].get<double>() + slice["dur"].get<double>();
    }
  }
}

TEST_F(TraceFile, ARegionAndAWindowLimitIt) {
  ASSERT_EQ(run(kCorner, "--trace perfetto --trace-region 2..-1,1"), 0);
  EXPECT_THAT(traced_pes(), ElementsAre("PE (2, 1)", "PE (3, 1)"));

  // The launch takes half of the 200 us round trip to arrive, and then 1 ms on one PE alone.
  const std::string slow = "--trace perfetto --set kernel.vars.busy=850000 --trace-window ";
  ASSERT_EQ(run(kCorner, slow + "..99us"), 0);
  EXPECT_THAT(traced_pes(), testing::IsEmpty());
  ASSERT_EQ(run(kCorner, slow + "200000..1ms"), 0);
  EXPECT_THAT(traced_pes(), ElementsAre("PE (3, 2)"));
  ASSERT_EQ(run(kCorner, slow + "1s.."), 0);
  EXPECT_THAT(read("stderr"), HasSubstr("The trace is empty"));
}

TEST_F(TraceFile, ALargeRunIsTracedInOneCornerAndSaysSo) {
  ASSERT_EQ(run(kCorner, "--trace perfetto --set kernel.width=20 --set kernel.height=20"), 0);
  EXPECT_EQ(traced_pes().size(), 256U);
  EXPECT_THAT(read("stderr"), HasSubstr("only PEs 0..15,0..15"));
}

TEST_F(TraceFile, TooManyEventsCutItWithAMessage) {
  // Six routers see each of a million words, and a trace holds five million events.
  ASSERT_EQ(run(kCorner,
                "--trace perfetto --trace vcd --set kernel.vars.sent=1000000 "
                "--set kernel.vars.taken=1000000"),
            0);
  EXPECT_THAT(read("stderr"), HasSubstr("The trace is cut at cycle"));
  EXPECT_TRUE(read_json("trace.json").at("otherData").at("cut_at_cycle").is_number());
}

TEST_F(TraceFile, AHungRunShowsTheReceiveThatNeverEnded) {
  ASSERT_EQ(run(kCorner, "--trace perfetto --set kernel.vars.taken=11"), 3);
  EXPECT_THAT(read("trace.json"), HasSubstr(R"("elements":10,"receives_color":5)"));
  EXPECT_THAT(read("trace.json"), HasSubstr(R"("completed":false)"));
}

TEST_F(TraceFile, BadOptionsAndAUsersFileAreRefusedBeforeTheRun) {
  write("trace.vcd", "$version another tool $end\n");
  for (const std::string options :
       {"--trace gif", "--trace-region 0,0", "--trace vcd", "--trace perfetto --trace-region 4,0",
        "--trace perfetto --trace-region 2..1,0", "--trace perfetto --trace-region 1",
        "--trace perfetto --trace-window 9..9", "--trace perfetto --trace-window soon..",
        "--trace perfetto --trace-window=-5..5"}) {
    EXPECT_EQ(run(kCorner, options), 2) << options;
    EXPECT_EQ(read("stdout"), "") << options;
  }
  EXPECT_EQ(read("trace.vcd"), "$version another tool $end\n");
}

}  // namespace
}  // namespace wafersim

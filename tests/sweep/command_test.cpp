// Runs sweeps and sensitivity studies as a user would, on a wafersim that has the fickle kernel.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <map>
#include <nlohmann/json.hpp>
#include <thread>

#include "study/runner/runner.hpp"
#include "study/runner/subprocess.hpp"
#include "study/yaml_reader.hpp"
#include "tests/scratch_folder.hpp"

namespace wafersim {
namespace {

using nlohmann::json;
using std::filesystem::exists;

class Study : public ScratchFolder {
 protected:
  void SetUp() override {
    ScratchFolder::SetUp();
    write("fickle.yaml", "kernel.name: fickle\n");
    write("copy.yaml", "kernel: {name: bandwidth_test, width: 4, height: 4, pe_length: 4000}\n");
  }

  // In a process group of its own, as a shell on a terminal would start it.
  static Subprocess start(const std::string& arguments) {
    const std::string command = fmt::format("exec '{}' 2>stderr {}", WAFERSIM_FICKLE, arguments);
    return Subprocess([&] {
      ::setpgid(0, 0);
      return ::execlp("sh", "sh", "-c", command.c_str(), nullptr);
    });
  }
  // As a shell gives it.
  int finish(Subprocess& process) {
    while (process.collect()) {
    }
    printed_ = process.output();
    const int status = process.status();
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  int exit_of(const std::string& arguments) {
    Subprocess process = start(arguments);
    return finish(process);
  }

  [[nodiscard]] json printed() const { return json::parse(printed_); }
  // One field of each result that was printed.
  [[nodiscard]] json each(const std::string& pointer) const {
    json list = json::array();
    for (const json& result : printed()) {
      list.push_back(result.value(json::json_pointer(pointer), json{}));
    }
    return list;
  }

  template <class Condition>
  static void await(Condition holds) {
    while (!holds()) {
      std::this_thread::sleep_for(std::chrono::milliseconds{5});
    }
  }
  static std::string process_of(int point) {
    const std::string file = fmt::format("started-{}", point);
    await([&] { return read(file).ends_with('\n'); });
    return std::to_string(std::stoi(read(file)));
  }
  static bool is_running(const std::string& process) {
    const std::string about = read("/proc/" + process + "/stat");
    return !about.empty() && about.find(") Z ") == std::string::npos;
  }
  static std::map<std::string, std::string> files_in(const std::filesystem::path& folder) {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      files[entry.path().lexically_relative(folder)] = entry.is_directory() ? "" : read(entry);
    }
    return files;
  }

 private:
  std::string printed_;
};

TEST_F(Study, EachResultIsWhatRunGives) {
  ASSERT_EQ(exit_of("run copy.yaml --set memcpy.channels=2 --json"), 0);
  const json alone = printed();
  ASSERT_EQ(exit_of("sweep copy.yaml --vary memcpy.channels=1,2 --json"), 0);
  EXPECT_EQ(printed().at(1), alone);
}

TEST_F(Study, TheRunnerTakesFilesAndText) {
  const Source text{.name = "built in", .text = "kernel.name: bandwidth_test"};
  const std::vector<StudyPoint> points{{read_yaml_file("copy.yaml"), {"kernel.width=2"}},
                                       {read_yaml(text), {"seed=many"}}};
  const std::vector<PointResult> results = run_points(points);
  EXPECT_EQ(json::parse(results.at(0).json)["metrics"]["wavelets"], 2 * 4 * 4000);
  EXPECT_EQ(results.at(1).ending, Ending::kRefused);
}

TEST_F(Study, APointThatGoesWrongIsALabelledRowAndTheRestRun) {
  EXPECT_EQ(exit_of("sweep fickle.yaml --vary kernel.act=crash,refuse,fault,hang,work --timeout 2 "
                    "--json --out out"),
            1);
  EXPECT_EQ(each("/status"), json::parse(R"(["failed", "failed", "failed", "limit", "ok"])"));
  EXPECT_EQ(each("/cause"), json::parse(R"(["crashed", "refused", null, "timeout", null])"));
  EXPECT_THAT(read("out/results.csv"), testing::HasSubstr("\nhang,timeout,"));
  // The other three might end differently next time.
  EXPECT_EQ(files_in("out/points").size(), 2);
}

TEST_F(Study, ABadValueStopsTheSweepBeforeAnyPointRuns) {
  EXPECT_EQ(exit_of("sweep fickle.yaml --vary kernel.id=1,2,three --out out"), 2);
  EXPECT_FALSE(exists("started-1"));
  EXPECT_FALSE(exists("out"));
}

TEST_F(Study, PointsThatFitOnlyAloneTakeTurnsAndOneThatNeverFitsIsLabelled) {
  EXPECT_EQ(exit_of("sweep fickle.yaml --vary kernel.ballast=150MiB,151MiB,400MiB --jobs 2 "
                    "--memory 280MiB --json"),
            2);
  EXPECT_EQ(each("/cause"), json::parse(R"([null, null, "out_of_memory"])"));
}

TEST_F(Study, FilesAreTheSameWithOneJobWithTwoAndAfterAKill) {
  const std::string sweep = "sweep fickle.yaml --vary kernel.id=1..4 ";
  write("hold-3", "");
  Subprocess killed = start(sweep + "--jobs 1 --out resumed");
  const std::string child = process_of(3);
  ::kill(killed.id(), SIGKILL);
  finish(killed);
  await([&] { return !is_running(child); });
  EXPECT_FALSE(exists("resumed/results.csv"));

  std::filesystem::remove("hold-3");
  std::filesystem::remove("started-2");
  ASSERT_EQ(exit_of(sweep + "--out resumed"), 0);
  EXPECT_FALSE(exists("started-2"));
  ASSERT_EQ(exit_of(sweep + "--jobs 1 --out one"), 0);
  ASSERT_EQ(exit_of(sweep + "--jobs 2 --out two"), 0);
  EXPECT_EQ(files_in("two"), files_in("one"));
  EXPECT_EQ(files_in("resumed"), files_in("one"));
}

TEST_F(Study, CtrlCStopsEveryChildAndKeepsFinishedPoints) {
  write("hold-2", "");
  write("hold-3", "");
  Subprocess sweep = start("sweep fickle.yaml --vary kernel.id=1..4 --jobs 2 --json --out out");
  const std::array children{process_of(2), process_of(3)};
  ::kill(-sweep.id(), SIGINT);
  EXPECT_EQ(finish(sweep), 128 + SIGINT);
  EXPECT_TRUE(std::ranges::none_of(children, is_running));
  EXPECT_EQ(each("/cause"), json::parse(R"([null, "interrupted", "interrupted", "interrupted"])"));
  EXPECT_EQ(files_in("out/points").size(), 1);
}

TEST_F(Study, APointRunsAgainWhenAFileOrAPresetThatItReadsHasChanged) {
  write("case/s.yaml", "machine: m.yaml\nkernel.name: fickle\nsweep: {kernel.input: [a, b]}\n");
  write("case/m.yaml", "fabric.clock: 1 GHz");
  write("case/a", "1");
  write("case/b", "2");
  const std::string sweep = "sweep case/s.yaml --json --out out";
  ASSERT_EQ(exit_of(sweep), 0);

  write("case/b", "3");
  ASSERT_EQ(exit_of(sweep), 0);
  EXPECT_EQ(each("/metrics/read"), json::parse("[1, 3]"));
  EXPECT_THAT(read("stderr"), testing::HasSubstr(" 1 reused"));

  write("case/m.yaml", "fabric.clock: 2 GHz");
  ASSERT_EQ(exit_of(sweep), 0);
  EXPECT_EQ(each("/scenario/fabric/clock"), json::parse(R"(["2 GHz", "2 GHz"])"));
}

TEST_F(Study, APointWhoseInputChangesWhileItRunsIsNotKept) {
  write("input", "1");
  write("hold-1", "");
  Subprocess sweep =
      start("sweep fickle.yaml --set kernel.input=input --vary kernel.id=1 --out out");
  process_of(1);
  write("input", "22");
  std::filesystem::remove("hold-1");
  ASSERT_EQ(finish(sweep), 0);
  EXPECT_FALSE(exists("out/points"));
}

TEST_F(Study, AnotherBuildReusesNothing) {
  ASSERT_EQ(exit_of("sweep fickle.yaml --vary kernel.id=1 --out out"), 0);
  std::filesystem::copy_file(WAFERSIM_FICKLE, "rebuilt");
  std::ofstream("rebuilt", std::ios::app) << "one more byte";
  EXPECT_THAT(
      run_program({"./rebuilt", "sweep", "fickle.yaml", "--vary=kernel.id=1", "--out=out"}).text,
      testing::HasSubstr("1 of 1 points ok, 0 reused"));
}

TEST_F(Study, AUsersFileOrAnUnknownFormatIsRefusedBeforeAnyPointRuns) {
  for (const std::string name : {"results.csv", "results.json", "report.html", "sweep.json"}) {
    const std::string path = fmt::format("{0}.out/{0}", name);
    write(path, "[1]");
    EXPECT_EQ(exit_of(fmt::format("sweep fickle.yaml --vary kernel.id=1 --out {}.out", name)), 2);
    EXPECT_EQ(read(path), "[1]");
  }
  write("later/sweep.json", R"({"wafersim": "sweep", "format": 2})");
  EXPECT_EQ(exit_of("sweep fickle.yaml --vary kernel.id=1 --out later"), 2);
  EXPECT_FALSE(exists("started-1"));
}

TEST_F(Study, AFolderThatWillNotDoIsRefusedBeforeTheValuesAreChecked) {
  write("taken/results.csv", "mine");
  write("later/sweep.json", R"({"wafersim": "sweep", "format": 2})");
  for (const std::string folder : {"copy.yaml/below", "taken", "later"}) {
    EXPECT_EQ(exit_of("sweep fickle.yaml --vary kernel.id=three --out " + folder), 2);
    EXPECT_THAT(read("stderr"), testing::HasSubstr(folder));
  }
}

TEST_F(Study, ACopyThatItsChannelLimitsGainsTheFactorFromTheChannelsRate) {
  ASSERT_EQ(exit_of("sensitivity copy.yaml --factor 1.5 --set memcpy.max_channels=1 --json"), 0);
  const json ranking = printed();
  EXPECT_EQ(ranking["metric"], "time_send_us");
  const json& first = ranking["parameters"][0];
  EXPECT_EQ(first["key"], "memcpy.channel_rate");
  EXPECT_EQ(first["to"], "10.5 Gbit/s");
  EXPECT_NEAR(first["speedup"].get<double>(), 1.5, 0.02);
  EXPECT_THAT(ranking["not_improvable"], testing::Contains("memcpy.channels"));
}

TEST_F(Study, EveryReadyMadeStudyRunsOnAFewPes) {
  for (const auto& file :
       std::filesystem::directory_iterator(WAFERSIM_SOURCE_DIR "/scenarios/studies")) {
    // Fifty strips need as many columns.
    const int width = file.path().stem() == "load_300mb" ? 50 : 4;
    EXPECT_EQ(exit_of(fmt::format("sweep '{}' --set kernel.width={} --set kernel.height=4",
                                  file.path().string(), width)),
              0)
        << file << read("stderr");
  }
}

TEST_F(Study, SensitivityLowersCostsStaysInRangeAndMarksAssumptions) {
  ASSERT_EQ(exit_of("sensitivity copy.yaml --set fabric.colors=40 --json"), 0);
  const json ranking = printed();
  std::map<std::string, json> by_key;
  for (const json& parameter : ranking["parameters"]) {
    by_key[parameter["key"]] = parameter;
  }
  EXPECT_EQ(by_key["host.tcp_overhead"]["to"], "100 us");
  EXPECT_EQ(by_key["host.tcp_overhead"]["assumed"], false);
  EXPECT_EQ(by_key["pe.costs.copy_end"]["to"], 15);
  EXPECT_EQ(by_key["pe.costs.copy_end"]["assumed"], true);
  EXPECT_EQ(by_key["pe.costs.copy_end"]["fitted"], false);
  EXPECT_EQ(by_key["pe.costs.sqrt"]["fitted"], true);
  EXPECT_EQ(by_key["pe.costs.sqrt"]["assumed"], false);
  EXPECT_EQ(by_key["fabric.colors"]["to"], 64);
  EXPECT_FALSE(by_key.contains("seed"));
  EXPECT_EQ(exit_of("sensitivity copy.yaml --factor 1"), 2);
}

}  // namespace
}  // namespace wafersim

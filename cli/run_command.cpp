#include <fmt/core.h>

#include <chrono>
#include <iostream>
#include <optional>

#include "cli/commands.hpp"
#include "cli/progress_line.hpp"
#include "study/output.hpp"
#include "study/report/reports.hpp"
#include "study/result.hpp"
#include "study/scenario.hpp"
#include "study/statistics/statistics_files.hpp"
#include "study/trace/trace_files.hpp"

namespace wafersim {
namespace {

ExitStatus exit_status_of(Status status) {
  switch (status) {
    case Status::kOk:
      return ExitStatus::kOk;
    case Status::kDeadlock:
      return ExitStatus::kDeadlock;
    case Status::kLimit:
      return ExitStatus::kLimit;
    case Status::kFailed:
      break;
  }
  return ExitStatus::kFailed;
}

// What --out holds. Making it refuses a folder that cannot take the files, before a long run.
struct RunFiles {
  explicit RunFiles(const std::filesystem::path& folder)
      : json(folder / "result.json", is_result_json),
        report(folder / kReportFile, is_report_html),
        statistics(folder) {}

  OutputFile json;
  OutputFile report;
  StatisticsFiles statistics;
};

}  // namespace

ExitStatus run_command(const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Scenario scenario(options.scenario, options.overrides);
  const Config& config = scenario.config();
  // A trace comes with statistics.
  const bool statistics = !options.out.empty() || !options.trace.formats.empty();
  const Placement placement = scenario.locating_errors(
      [&] { return prepare(config, scenario.kernel(), {.statistics = statistics}); });
  const TraceFiles traces(options.trace, options.out, placement.core, config.fabric.clock);
  std::optional<RunFiles> files;
  if (!options.out.empty()) {
    files.emplace(options.out);
  }

  const RunResult result = scenario.locating_errors([&] {
    ProgressLine progress(config.fabric.clock);
    return simulate(config, scenario.kernel(), placement, progress.observer(),
                    {.statistics = statistics, .trace = traces.window()});
  });
  scenario.resolve(result.placement);

  const std::string json = options.json || files ? result_json(scenario, result) : "";
  const std::string shown = options.json ? json : result_summary(scenario, result);
  print_after(shown, [&] {
    if (files) {
      files->json.write(json);
      files->report.write(run_report(scenario, result));
      files->statistics.write(result);
    }
    traces.write(result);
  });

  if (result.status != Status::kOk) {
    std::cerr << result.message << '\n';
  }
  std::cerr << traces.notes(result);
  const std::chrono::duration<double> wall_time = std::chrono::steady_clock::now() - start;
  std::cerr << fmt::format("wall time: {:.2f} s\n", wall_time.count());
  return exit_status_of(result.status);
}

}  // namespace wafersim

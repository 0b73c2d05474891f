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

RunResult simulate_with_progress(Scenario& scenario) {
  ProgressLine progress(scenario.config().fabric.clock);
  try {
    return simulate(scenario.config(), scenario.kernel(), progress.observer());
  } catch (const InputError& error) {
    throw scenario.located(error);
  }
}

}  // namespace

ExitStatus run_command(const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Scenario scenario(options.scenario, options.overrides);
  std::optional<OutputFile> file;
  std::optional<OutputFile> report;
  if (!options.out.empty()) {
    file.emplace(std::filesystem::path(options.out) / "result.json", is_result_json);
    report.emplace(std::filesystem::path(options.out) / kReportFile, is_report_html);
  }

  const RunResult result = simulate_with_progress(scenario);
  scenario.resolve(result.placement);

  const std::string json = options.json || file ? result_json(scenario, result) : "";
  const std::string shown = options.json ? json : result_summary(scenario, result);
  print_after(shown, [&] {
    if (file) {
      file->write(json);
      report->write(run_report(scenario, result));
    }
  });

  if (result.status != Status::kOk) {
    std::cerr << result.message << '\n';
  }
  const std::chrono::duration<double> wall_time = std::chrono::steady_clock::now() - start;
  std::cerr << fmt::format("wall time: {:.2f} s\n", wall_time.count());
  return exit_status_of(result.status);
}

}  // namespace wafersim

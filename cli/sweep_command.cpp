#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iostream>

#include "cli/progress_bar.hpp"
#include "cli/study_commands.hpp"
#include "study/output.hpp"
#include "study/report/curves.hpp"
#include "study/report/reports.hpp"
#include "study/runner/interrupt.hpp"
#include "study/runner/slurm.hpp"
#include "study/sweep/store.hpp"
#include "study/yaml_reader.hpp"

namespace wafersim {
namespace {

// Making one finds out whether writing would be refused, before any point runs.
struct SweepFiles {
  explicit SweepFiles(const std::filesystem::path& folder)
      : csv(folder / "results.csv", is_results_csv),
        json(folder / "results.json", is_results_json),
        report(folder / kReportFile, is_report_html) {}

  OutputFile csv;
  OutputFile json;
  OutputFile report;
};

// Checking thousands of values takes seconds, so a folder that will not do is refused first. A new
// one is not made until they have passed.
void check_sweep_folder(const std::filesystem::path& folder) {
  check_writable(folder);
  if (std::error_code missing; std::filesystem::exists(folder, missing)) {
    const SweepFiles files(folder);
    PointStore::check_format(folder);
  }
}

// Returns how many results were stored from before.
std::size_t fill_results(std::vector<PointResult>& results, std::span<const StudyPoint> points,
                         const SweepOptions& options, const RunnerLimits& limits,
                         PointStore* store) {
  std::vector<std::size_t> indices;
  std::vector<StudyPoint> missing;
  for (std::size_t index = 0; index < points.size(); ++index) {
    if (auto stored = store == nullptr ? std::nullopt : store->find(index)) {
      results[index] = *std::move(stored);
    } else {
      indices.push_back(index);
      missing.push_back(points[index]);
    }
  }

  ProgressBar bar(missing.size());
  const RunnerObserver observer = bar.observer([&](std::size_t place, const PointResult& result) {
    if (store != nullptr) {
      store->keep(indices[place], result);
    }
  });
  std::vector<PointResult> fresh =
      options.slurm
          ? run_points_on_slurm(missing, limits, observer, options.out.empty() ? "." : options.out)
          : run_points(missing, limits, observer);
  for (std::size_t place = 0; place < fresh.size(); ++place) {
    results[indices[place]] = std::move(fresh[place]);
  }
  return points.size() - missing.size();
}

std::string sweep_summary(const SweepCurves& curves) {
  const SweepTable& table = curves.table;
  const TableColumn* headline = curves.headline();
  std::vector<const TableColumn*> columns = table.columns();
  std::erase(columns, &table.message);
  for (const TableColumn& figure : table.figures) {
    if (&figure != headline && figure.name != "time_us") {
      std::erase(columns, &figure);
    }
  }
  return columns_text(columns) +
         (headline == nullptr ? "" : fmt::format("\n{}\n", curves.findings(*headline)));
}

void explain_failures(const SweepPlan& plan, const SweepTable& table) {
  constexpr int kMostExplained = 10;
  int explained = 0;
  for (std::size_t row = 0; row < table.rows() && explained < kMostExplained; ++row) {
    if (table.endings[row] != Ending::kOk && table.endings[row] != Ending::kInterrupted) {
      ++explained;
      std::cerr << fmt::format("{}: {}: {}\n", plan.label(row), name_of(table.endings[row]),
                               exact_text(table.message.cells[row]));
    }
  }
}

}  // namespace

ExitStatus sweep_command(const SweepOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  const RunnerLimits limits = options.runner.limits();
  if (!options.out.empty()) {
    check_sweep_folder(options.out);
  }
  const SweepPlan plan(read_yaml_file(options.scenario), options.overrides, options.varied);
  std::vector<StudyPoint> points;
  points.reserve(plan.size());
  for (std::size_t index = 0; index < plan.size(); ++index) {
    points.push_back(plan.point(index));
  }
  std::optional<SweepFiles> files;
  std::optional<PointStore> store;
  if (!options.out.empty()) {
    files.emplace(options.out);
    store.emplace(options.out, points);
  }

  // Held to the end, so that Ctrl-C cannot leave some files old and others new.
  const InterruptGuard guard;
  std::vector<PointResult> results(points.size());
  const std::size_t reused =
      fill_results(results, points, options, limits, store ? &*store : nullptr);
  const SweepTable table(plan, results);
  const SweepCurves curves(table);
  const auto unfinished = std::ranges::count(table.endings, Ending::kInterrupted);
  const std::string json = results_json(results);
  const std::string shown = options.json ? json : sweep_summary(curves);
  print_after(shown, [&] {
    if (files && unfinished == 0) {
      files->csv.write(results_csv(table));
      files->json.write(json);
      files->report.write(sweep_report(curves));
    }
  });

  explain_failures(plan, table);
  const std::chrono::duration<double> wall_time = std::chrono::steady_clock::now() - start;
  std::cerr << fmt::format("{} of {} points ok, {} reused; wall time: {:.2f} s\n",
                           std::ranges::count(table.endings, Ending::kOk), points.size(), reused,
                           wall_time.count());
  if (unfinished > 0) {
    std::cerr << fmt::format("interrupted with {} to go; {}\n", unfinished,
                             store ? "the same command resumes" : "with --out, a sweep can resume");
  }
  end_if_interrupted();
  const auto bad =
      std::ranges::find_if(table.endings, [](Ending one) { return one != Ending::kOk; });
  return bad == table.endings.end() ? ExitStatus::kOk : exit_status_of(*bad);
}

}  // namespace wafersim

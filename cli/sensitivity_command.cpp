#include <fmt/core.h>

#include <iostream>

#include "cli/progress_bar.hpp"
#include "cli/study_commands.hpp"
#include "study/figures.hpp"
#include "study/output.hpp"
#include "study/runner/interrupt.hpp"
#include "study/sensitivity/sensitivity.hpp"
#include "study/yaml_reader.hpp"

namespace wafersim {

ExitStatus sensitivity_command(const SensitivityOptions& options) {
  const RunnerLimits limits = options.runner.limits();
  const SensitivityPlan plan({read_yaml_file(options.scenario), options.overrides}, options.factor);

  std::vector<PointResult> results;
  {
    ProgressBar bar(plan.points.size());
    // The unchanged scenario goes first and alone, since without it the rest are worth nothing.
    results = run_points(std::span{plan.points}.first(1), limits, bar.observer());
    if (results.front().ending == Ending::kOk) {
      const auto rest = run_points(std::span{plan.points}.subspan(1), limits, bar.observer());
      results.insert(results.end(), rest.begin(), rest.end());
    }
  }
  if (results.front().ending != Ending::kOk) {
    end_if_interrupted();
    std::cerr << read_figures(results.front().json).message << '\n';
    return exit_status_of(results.front().ending);
  }

  const Ranking ranking = rank_gains(plan, results);
  print_output(options.json ? ranking_json(ranking) : ranking_summary(ranking));
  end_if_interrupted();
  ExitStatus status = ExitStatus::kOk;
  for (const Gain& gain : ranking.gains) {
    if (gain.ending != Ending::kOk) {
      std::cerr << fmt::format("{}={}: {}: {}\n", gain.improvement.key,
                               to_text(gain.improvement.to), name_of(gain.ending), gain.message);
      // A refusal here is of a value that this command chose, and says nothing against the input.
      if (status == ExitStatus::kOk && gain.ending != Ending::kRefused) {
        status = exit_status_of(gain.ending);
      }
    }
  }
  return status;
}

}  // namespace wafersim

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "base/errors.hpp"
#include "base/suggest.hpp"
#include "cli/progress_bar.hpp"
#include "cli/study_commands.hpp"
#include "study/output.hpp"
#include "study/runner/interrupt.hpp"
#include "study/validation/score.hpp"
#include "study/yaml_reader.hpp"

namespace wafersim {
namespace {

std::vector<ValidationCase> choose_cases(const std::vector<std::string>& names) {
  std::vector<ValidationCase> built_in = built_in_cases();
  if (names.empty()) {
    return built_in;
  }
  std::vector<std::string> ids(built_in.size());
  std::ranges::transform(built_in, ids.begin(), &ValidationCase::id);
  std::vector<ValidationCase> chosen;
  for (const std::string& name : names) {
    std::error_code missing;
    if (const auto found = std::ranges::find(built_in, name, &ValidationCase::id);
        found != built_in.end()) {
      chosen.push_back(*found);
    } else if (std::filesystem::exists(name, missing)) {
      chosen.push_back(read_case(read_yaml_file(name)));
    } else {
      throw InputError(fmt::format("{} is no case; name a file, or {}", name, one_of(ids)));
    }
  }
  return chosen;
}

// The path goes in as text, whatever YAML would make of it.
Setting matrix_setting(const std::string& path) {
  return {.kind = Setting::Kind::kScalar,
          .name = "kernel.matrix",
          .text = path,
          .origin = Origin::of_argument("--matrix")};
}

}  // namespace

ExitStatus validate_command(const ValidateOptions& options) {
  const RunnerLimits limits = options.runner.limits();
  const std::vector<ValidationCase> cases = choose_cases(options.cases);
  const auto skips = [&](const ValidationCase& one) {
    return !one.needs_matrix.empty() && options.matrix.empty();
  };
  std::vector<StudyPoint> points;
  for (const ValidationCase& one : cases) {
    if (!skips(one)) {
      const StudyPoint point(one.scenario, options.overrides);
      points.push_back(one.needs_matrix.empty() ? point
                                                : point.with({matrix_setting(options.matrix)}));
    }
  }

  const std::vector<PointResult> results =
      run_points(points, limits, ProgressBar(points.size()).observer());
  end_if_interrupted();

  std::vector<CaseScore> scores;
  auto result = results.begin();
  for (const ValidationCase& one : cases) {
    if (skips(one)) {
      scores.push_back(
          {.of = &one,
           .skipped = true,
           .message = fmt::format("needs --matrix with the path of {}", one.needs_matrix)});
    } else {
      scores.push_back(score_case(one, *result++));
    }
  }
  const Scorecard card = make_scorecard(
      std::move(scores), options.cases.empty() ? GroupBounds::kApply : GroupBounds::kIgnore);
  print_output(options.json ? scorecard_json(card) : scorecard_summary(card));
  for (const std::string& failure : card.failures) {
    std::cerr << failure << '\n';
  }
  return card.failures.empty() ? ExitStatus::kOk : ExitStatus::kFailed;
}

}  // namespace wafersim

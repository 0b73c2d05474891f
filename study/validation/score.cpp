#include "study/validation/score.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/errors.hpp"
#include "study/figures.hpp"

namespace wafersim {
namespace {

struct CaseSet {
  std::string_view name;
  bool (*holds)(const ValidationCase&);
  std::optional<ErrorFigures> bound;
};

constexpr auto kCaseSets = std::to_array<CaseSet>({
    {"fitted", [](const ValidationCase& one) { return one.fitted; }, std::nullopt},
    {"held_out", [](const ValidationCase& one) { return !one.fitted; }, std::nullopt},
    {"wafer", [](const ValidationCase& one) { return one.group == CaseGroup::kWafer; },
     ErrorFigures{.mean = 5, .worst = 15}},
    {"host", [](const ValidationCase& one) { return one.group == CaseGroup::kHost; },
     ErrorFigures{.mean = 12, .worst = 30}},
});

SetScore score_set(const CaseSet& set, const std::vector<CaseScore>& cases) {
  SetScore score{.name = set.name};
  double sum = 0;
  for (const CaseScore& one : cases) {
    if (const auto error = one.error(); error && set.holds(*one.of)) {
      sum += std::abs(*error);
      score.error = {.mean = sum / ++score.cases,
                     .worst = std::max(score.error.worst, std::abs(*error))};
    }
  }
  return score;
}

}  // namespace

std::optional<double> CaseScore::error() const {
  return predicted ? std::optional{100 * (*predicted - of->published) / of->published}
                   : std::nullopt;
}

CaseScore score_case(const ValidationCase& one, const PointResult& result) {
  if (result.ending != Ending::kOk) {
    const std::string message = read_figures(result.json).message;
    if (result.ending == Ending::kRefused) {
      throw InputError(message);
    }
    return {.of = &one, .message = fmt::format("{}: {}", name_of(result.ending), message)};
  }
  try {
    return {.of = &one, .predicted = read_figure(result.json, one.reading, *one.unit)};
  } catch (const InputError& error) {
    throw InputError(Origin{.source = one.scenario.origin.source}.locate(error.what()));
  }
}

Scorecard make_scorecard(std::vector<CaseScore> cases, GroupBounds group_bounds) {
  Scorecard card{.cases = std::move(cases)};
  const auto check = [&](std::string_view name, const char* which, double error, double bound) {
    if (error > bound) {
      card.failures.push_back(
          fmt::format("{}: the {} is {:.2f}%, over its bound of {}%", name, which, error, bound));
    }
  };
  for (const CaseScore& one : card.cases) {
    if (!one.predicted && !one.skipped) {
      card.failures.push_back(fmt::format("{}: {}", one.of->id, one.message));
    } else if (one.predicted && one.of->bound) {
      check(one.of->id, "error", std::abs(*one.error()), *one.of->bound);
    }
  }
  for (const CaseSet& set : kCaseSets) {
    SetScore score = score_set(set, card.cases);
    if (set.bound && group_bounds == GroupBounds::kApply) {
      score.bound = set.bound;
      check(set.name, "mean error", score.error.mean, set.bound->mean);
      check(set.name, "worst error", score.error.worst, set.bound->worst);
    }
    if (score.cases > 0) {
      card.sets.push_back(score);
    }
  }
  return card;
}

}  // namespace wafersim

// Predictions beside measurements: each case's error, the errors of sets of cases, and the bounds
// that they break.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "study/runner/point.hpp"
#include "study/validation/case.hpp"

namespace wafersim {

struct CaseScore {
  const ValidationCase* of = nullptr;
  // Empty if the case was skipped or its run failed; `message` then says why.
  std::optional<double> predicted{};
  bool skipped = false;
  std::string message{};

  // In percent of the published figure, with its sign.
  [[nodiscard]] std::optional<double> error() const;
};

// Throws InputError if the run was refused or has no such figure.
CaseScore score_case(const ValidationCase& one, const PointResult& result);

// Absolute errors in percent.
struct ErrorFigures {
  double mean = 0;
  double worst = 0;
};

struct SetScore {
  std::string_view name;
  int cases = 0;
  ErrorFigures error{};
  std::optional<ErrorFigures> bound{};
};

struct Scorecard {
  std::vector<CaseScore> cases;
  // The fitted and the held-out cases, then each group. Sets with no prediction are left out.
  std::vector<SetScore> sets{};
  // A sentence for each failed run and broken bound.
  std::vector<std::string> failures{};
};

// The groups' bounds are promises about the built-in cases as a whole.
enum class GroupBounds : std::uint8_t { kApply, kIgnore };

Scorecard make_scorecard(std::vector<CaseScore> cases, GroupBounds group_bounds);

std::string scorecard_summary(const Scorecard& card);
std::string scorecard_json(const Scorecard& card);

}  // namespace wafersim

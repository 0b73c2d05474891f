// Which machine parameter pays most: each in turn is improved by a factor, and the gains are
// ranked. A key's declared type says which way is better, so a new key needs no entry here.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/value.hpp"
#include "study/runner/point.hpp"

namespace wafersim {

struct Improvement {
  std::string key;
  Value from;
  Value to;
  std::string source;
  bool assumed = false;
  bool fitted = false;
  // A plain number is raised, and also lowered in case less is better. That second run counts only
  // if it gains, and gains more than the first.
  bool is_second_guess = false;
};

struct SensitivityPlan {
  // Throws InputError if `base` does not load or the factor is not above 1.
  SensitivityPlan(const StudyPoint& base, double by);

  double factor;
  // The scenario as it is, then one point for each improvement.
  std::vector<StudyPoint> points;
  std::vector<Improvement> improvements;
  // Parameters that the factor does not move: those at 0 or at the end of their range.
  std::vector<std::string> unmoved;
};

struct Gain {
  Improvement improvement;
  Ending ending = Ending::kOk;
  std::string message;
  // These three are set if the ending is kOk.
  double time_us = 0;
  double speedup = 0;
  double whole_run_speedup = 0;
};

struct Ranking {
  double factor = 0;
  // The figure that is compared, and the time that it stands for in the unchanged scenario.
  std::string metric;
  double baseline_us = 0;
  // One for each key: the largest speed-up first, and runs that failed last.
  std::vector<Gain> gains;
  // The parameters that have no entry there, because nothing improves them.
  std::vector<std::string> unmoved;
};

// `results` are those of the plan's points, of which the first must be ok.
Ranking rank_gains(const SensitivityPlan& plan, std::span<const PointResult> results);

std::string ranking_json(const Ranking& ranking);
std::string ranking_summary(const Ranking& ranking);

}  // namespace wafersim

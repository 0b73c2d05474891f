// Runs many scenarios side by side, each in its own process, since SystemC elaborates only once
// and a crash must cost only its own point. The caller must not have simulated anything itself.
//
//   const std::vector<StudyPoint> points{{read_yaml_file("case.yaml"), {"machine=cs3"}}};
//   const std::string json = run_points(points).front().json;
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/units.hpp"
#include "study/runner/point.hpp"
#include "study/runner/result_list.hpp"

namespace wafersim {

struct RunnerLimits {
  // Points at a time. Unset: one for each core.
  std::optional<int> jobs;
  // Wall time for each point; 0 for no limit.
  Seconds timeout{3600};
  // For all points together. Unset: nine tenths of what is free at the start.
  std::optional<Bytes> memory;
};

// One result for each point, in their order. After Ctrl-C, no process is left, the unfinished
// points are Ending::kInterrupted, and the caller should finish with end_if_interrupted().
std::vector<PointResult> run_points(std::span<const StudyPoint> points,
                                    const RunnerLimits& limits = {},
                                    const RunnerObserver& observer = {});

}  // namespace wafersim

// Runs many scenarios side by side, each in its own process, since SystemC elaborates only once
// and a crash must cost only its own point. The caller must not have simulated anything itself.
//
//   const std::vector<StudyPoint> points{{read_yaml_file("case.yaml"), {"machine=cs3"}}};
//   const std::string json = run_points(points).front().json;
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/units.hpp"
#include "study/sweep/point.hpp"

namespace wafersim {

struct RunnerLimits {
  // Points at a time. Unset: one for each core.
  std::optional<int> jobs;
  // Wall time for each point; 0 for no limit.
  Seconds timeout{3600};
  // For all points together. Unset: nine tenths of what is free at the start.
  std::optional<Bytes> memory;
};

// Either may be empty. If one throws, every process is stopped and the exception passes on.
struct RunnerObserver {
  // Called as each point ends, with its index.
  std::function<void(std::size_t, const PointResult&)> on_result;
  // Called several times a second.
  std::function<void()> on_tick;
};

// One result for each point, in their order. After Ctrl-C, no process is left, the unfinished
// points are Ending::kInterrupted, and the caller should finish with end_if_interrupted().
std::vector<PointResult> run_points(std::span<const StudyPoint> points,
                                    const RunnerLimits& limits = {},
                                    const RunnerObserver& observer = {});

// The results so far of a runner's points.
class ResultList {
 public:
  ResultList(std::span<const StudyPoint> points, const RunnerObserver& observer);

  void record(std::size_t index, PointResult result);
  void give_up(std::size_t index, Ending cause, const std::string& message);
  void tick() const;
  [[nodiscard]] bool has(std::size_t index) const { return !results_[index].json.empty(); }
  // Points without a result count as interrupted.
  [[nodiscard]] std::vector<PointResult> take();

 private:
  std::span<const StudyPoint> points_;
  const RunnerObserver& observer_;
  std::vector<PointResult> results_;
};

}  // namespace wafersim

// The results so far of a runner's points, and who is told of each.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "study/runner/point.hpp"

namespace wafersim {

// Either may be empty. If one throws, every process is stopped and the exception passes on.
struct RunnerObserver {
  // Called as each point ends, with its index.
  std::function<void(std::size_t, const PointResult&)> on_result;
  // Called several times a second.
  std::function<void()> on_tick;
};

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

#include "study/runner/result_list.hpp"

#include <utility>

namespace wafersim {

ResultList::ResultList(std::span<const StudyPoint> points, const RunnerObserver& observer)
    : points_(points), observer_(observer), results_(points.size()) {}

void ResultList::record(std::size_t index, PointResult result) {
  results_[index] = std::move(result);
  if (observer_.on_result) {
    observer_.on_result(index, results_[index]);
  }
}

void ResultList::give_up(std::size_t index, Ending cause, const std::string& message) {
  record(index, without_verdict(points_[index], cause, message));
}

void ResultList::tick() const {
  if (observer_.on_tick) {
    observer_.on_tick();
  }
}

std::vector<PointResult> ResultList::take() {
  for (std::size_t index = 0; index < results_.size(); ++index) {
    if (!has(index)) {
      results_[index] =
          without_verdict(points_[index], Ending::kInterrupted, "the study was stopped first");
    }
  }
  return std::move(results_);
}

}  // namespace wafersim

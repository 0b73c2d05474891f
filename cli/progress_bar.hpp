// A bar on the terminal that shows how many of a study's points are done, and the time left.
#pragma once

#include <chrono>
#include <cstddef>

#include "cli/status_line.hpp"
#include "study/runner/runner.hpp"

namespace wafersim {

class ProgressBar {
 public:
  explicit ProgressBar(std::size_t points) : points_(points) {}

  // It must not outlive this object. Each result is passed on to `next`, if there is one.
  [[nodiscard]] RunnerObserver observer(
      const std::function<void(std::size_t, const PointResult&)>& next = {});

 private:
  void draw();

  std::size_t points_;
  std::size_t done_ = 0;
  std::size_t not_ok_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_result_;
  StatusLine line_;
};

}  // namespace wafersim

// One line on the terminal that shows how far a long run has come, and is erased when it ends.
#pragma once

#include <chrono>

#include "kernels/simulate.hpp"

namespace wafersim {

class ProgressLine {
 public:
  explicit ProgressLine(Hertz clock) : clock_(clock) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // Empty unless standard error is a terminal. It must not outlive this object.
  [[nodiscard]] ProgressObserver observer();

 private:
  void update(const Progress& progress);

  Hertz clock_;
  std::chrono::steady_clock::time_point last_update_ = std::chrono::steady_clock::now();
  bool visible_ = false;
};

}  // namespace wafersim

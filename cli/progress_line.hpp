// One line on the terminal that shows how far a long run has come, and is erased when it ends.
#pragma once

#include "cli/status_line.hpp"
#include "kernels/simulate.hpp"

namespace wafersim {

class ProgressLine {
 public:
  explicit ProgressLine(Hertz clock) : clock_(clock) {}

  // Empty unless standard error is a terminal. It must not outlive this object.
  [[nodiscard]] ProgressObserver observer();

 private:
  Hertz clock_;
  StatusLine line_;
};

}  // namespace wafersim

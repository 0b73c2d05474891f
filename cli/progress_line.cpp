#include "cli/progress_line.hpp"

#include <fmt/core.h>

namespace wafersim {

ProgressObserver ProgressLine::observer() {
  if (!line_.on_terminal()) {
    return {};
  }
  return [this](const Progress& progress) {
    if (line_.due()) {
      line_.show(fmt::format("cycle {} ({:.1f} us), {} of {} host commands done",
                             progress.now.count(), microseconds(progress.now, clock_),
                             progress.commands_completed, progress.commands_issued));
    }
  };
}

}  // namespace wafersim

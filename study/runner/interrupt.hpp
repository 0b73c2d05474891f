// Turns Ctrl-C, a hang-up or a request to terminate into a flag, so that a study can stop its
// processes and keep its results before the program ends.
#pragma once

#include <utility>
#include <vector>

namespace wafersim {

// The signals are caught while one of these exists. They may nest.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

 private:
  std::vector<std::pair<int, void (*)(int)>> replaced_;
};

bool interrupted();

// If a signal was caught, ends the process by it, which is how a shell knows to stop its script.
void end_if_interrupted();

// For a forked child: lets the signals have their usual effect again.
void stop_catching_interrupts();

}  // namespace wafersim

#include "study/runner/interrupt.hpp"

#include <array>
#include <csignal>

namespace wafersim {
namespace {

constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t caught_signal = 0;

void note_signal(int number) { caught_signal = number; }

}  // namespace

InterruptGuard::InterruptGuard() {
  for (const int number : kStopSignals) {
    const auto before = std::signal(number, note_signal);
    replaced_.emplace_back(number, before);
    // This is how nohup asks for a program to outlive its terminal.
    if (number == SIGHUP && before == SIG_IGN) {
      std::signal(number, SIG_IGN);
    }
  }
}

InterruptGuard::~InterruptGuard() {
  for (const auto& [number, handler] : replaced_) {
    std::signal(number, handler);
  }
}

bool interrupted() { return caught_signal != 0; }

void end_if_interrupted() {
  if (interrupted()) {
    std::signal(caught_signal, SIG_DFL);
    std::raise(caught_signal);
  }
}

void stop_catching_interrupts() {
  for (const int number : kStopSignals) {
    if (std::signal(number, SIG_DFL) == SIG_IGN) {
      std::signal(number, SIG_IGN);
    }
  }
}

}  // namespace wafersim

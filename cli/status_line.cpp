#include "cli/status_line.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

namespace wafersim {
namespace {

constexpr std::chrono::milliseconds kRedrawInterval{250};
constexpr std::string_view kEraseLine = "\r\x1b[K";

}  // namespace

StatusLine::StatusLine() : on_terminal_(::isatty(STDERR_FILENO) != 0) {}

StatusLine::~StatusLine() {
  if (visible_) {
    std::cerr << kEraseLine;
  }
}

bool StatusLine::due() const {
  return on_terminal_ && std::chrono::steady_clock::now() - last_shown_ >= kRedrawInterval;
}

void StatusLine::show(std::string_view text) {
  last_shown_ = std::chrono::steady_clock::now();
  visible_ = true;
  // A line that wraps cannot be erased.
  if (winsize window{}; ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) {
    text = text.substr(0, window.ws_col - 1U);
  }
  std::cerr << kEraseLine << text;
}

}  // namespace wafersim

#include "cli/progress_line.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

namespace wafersim {
namespace {

constexpr std::chrono::milliseconds kRedrawInterval{250};
constexpr std::string_view kEraseLine = "\r\x1b[K";

}  // namespace

ProgressLine::~ProgressLine() {
  if (visible_) {
    std::cerr << kEraseLine;
  }
}

ProgressObserver ProgressLine::observer() {
  if (::isatty(STDERR_FILENO) == 0) {
    return {};
  }
  return [this](const Progress& progress) { update(progress); };
}

void ProgressLine::update(const Progress& progress) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_update_ < kRedrawInterval) {
    return;
  }
  last_update_ = now;
  visible_ = true;
  std::cerr << fmt::format("{}cycle {} ({:.1f} us), {} of {} host commands done", kEraseLine,
                           progress.now.count(), microseconds(progress.now, clock_),
                           progress.commands_completed, progress.commands_issued);
}

}  // namespace wafersim

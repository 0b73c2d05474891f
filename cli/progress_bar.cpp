#include "cli/progress_bar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

namespace wafersim {

RunnerObserver ProgressBar::observer(
    const std::function<void(std::size_t, const PointResult&)>& next) {
  const auto count = [this, next](std::size_t index, const PointResult& result) {
    ++done_;
    not_ok_ += result.ending == Ending::kOk ? 0 : 1;
    last_result_ = std::chrono::steady_clock::now();
    if (next) {
      next(index, result);
    }
  };
  return {.on_result = count, .on_tick = [this] { draw(); }};
}

void ProgressBar::draw() {
  if (!line_.due()) {
    return;
  }
  constexpr std::size_t kWidth = 24;
  std::string text =
      fmt::format("[{:<{}}] {} of {} points", std::string(kWidth * done_ / points_, '#'), kWidth,
                  done_, points_);
  if (not_ok_ > 0) {
    text += fmt::format(", {} not ok", not_ok_);
  }
  if (done_ > 0) {
    using Span = std::chrono::duration<double>;
    const Span each = Span(last_result_ - start_) / done_;
    const Span since = std::min<Span>(std::chrono::steady_clock::now() - last_result_, each);
    const auto left = std::llround(std::max(0.0, ((each * (points_ - done_)) - since).count()));
    text += fmt::format(", about {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
  }
  line_.show(text);
}

}  // namespace wafersim

// Reads `repeat` steps, and holds a list of steps to the limits on loops.
#pragma once

#include <fmt/core.h>

#include "kernels/custom/node.hpp"

namespace wafersim::custom {

class Repeats {
 public:
  explicit Repeats(std::int64_t most_steps) : most_steps_(most_steps) {}

  [[nodiscard]] std::size_t depth() const { return depth_; }
  // How often a step at the present place runs.
  [[nodiscard]] std::int64_t runs() const { return runs_; }

  // Returns how many steps are written before it.
  std::uint32_t count(const Node& step) {
    steps_ += runs_;
    if (steps_ > most_steps_) {
      throw step.place().error(
          fmt::format("makes {} steps in all, with repeats written out, but at most {} are allowed",
                      steps_, most_steps_));
    }
    return written_++;
  }

  // Calls `read_body` with the count and the list of steps.
  template <class ReadBody>
  void read(const Node& repeat, ReadBody read_body) {
    constexpr std::string_view kExample = "{times: 3, steps: [...]}";
    repeat.allow({"times", "steps"}, kExample);
    const auto times =
        static_cast<std::int32_t>(repeat.need("times", kExample).integer(1, kMostTimes));
    if (depth_ == kDeepest) {
      throw repeat.place().error(
          fmt::format("nests too deeply: at most {} repeats may lie inside each other", kDeepest));
    }
    const Node body = repeat.need("steps", kExample);
    if (body.items(kExample).empty()) {
      throw body.refusal("a repeat needs at least one step");
    }
    ++depth_;
    runs_ *= times;
    read_body(times, body);
    runs_ /= times;
    --depth_;
  }

 private:
  static constexpr std::int64_t kMostTimes = 10'000'000;
  static constexpr std::size_t kDeepest = 8;

  std::int64_t most_steps_;
  std::int64_t steps_ = 0;
  std::uint32_t written_ = 0;
  std::int64_t runs_ = 1;
  std::size_t depth_ = 0;
};

}  // namespace wafersim::custom

// The points of a sweep: every combination of the values of its axes, the last axis fastest.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "study/runner/point.hpp"
#include "study/sweep/axis.hpp"

namespace wafersim {

class SweepPlan {
 public:
  // The axes are those under `sweep:`, less any that a KEY=VALUE of `overrides` pins; each
  // KEY=A,B,C of `varied` replaces one or adds one. Throws InputError for too many points, an
  // unknown key, or a value that the scenario accepts in no combination.
  SweepPlan(Setting scenario, const std::vector<std::string>& overrides,
            const std::vector<std::string>& varied);

  [[nodiscard]] const std::vector<SweepAxis>& axes() const { return axes_; }
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] StudyPoint point(std::size_t index) const;
  // Which of the values of `axis` the point has.
  [[nodiscard]] std::size_t position(std::size_t index, std::size_t axis) const;
  // The point's own settings, as in "memcpy.channels=4 kernel.order=row_major".
  [[nodiscard]] std::string label(std::size_t index) const;

 private:
  [[nodiscard]] std::size_t stride(std::size_t axis) const;
  [[nodiscard]] Value checked_value(std::size_t axis, std::size_t position) const;

  StudyPoint base_;
  std::vector<SweepAxis> axes_;
};

}  // namespace wafersim

// Predicts the time of a reduction from the machine's keys, to choose an algorithm without
// simulating any.
#pragma once

#include <optional>

#include "kernels/collective/line_tree.hpp"
#include "models/config.hpp"

namespace wafersim::collective {

// The rows of a rectangle reduce into column 0, and that column into PE (0, 0).
struct Plan {
  Algorithm algorithm;
  LineTree row;
  LineTree column;
};

// The plan expected to be fastest for vectors of `length` words, within what is already fixed.
Plan choose_plan(const Config& config, Size size, int length, std::optional<Algorithm> algorithm,
                 std::optional<int> group_size);

}  // namespace wafersim::collective

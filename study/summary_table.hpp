// The pieces that the summaries of a run and of a check share.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "models/placement.hpp"

namespace wafersim {

// Labels and their values.
using SummaryRows = std::vector<std::pair<std::string, std::string>>;

inline std::string summary_table(const SummaryRows& rows) {
  std::size_t width = 0;
  for (const auto& [label, text] : rows) {
    width = std::max(width, label.size());
  }
  std::string lines;
  for (const auto& [label, text] : rows) {
    lines += fmt::format("  {:<{}}  {}\n", label, width, text);
  }
  return lines;
}

inline std::string placement_text(const Placement& placement) {
  const auto& [dims, offsets, core] = placement;
  return fmt::format("{} x {}, at [{}, {}] in a fabric of {} x {}", core.width, core.height,
                     offsets.x, offsets.y, dims.width, dims.height);
}

}  // namespace wafersim

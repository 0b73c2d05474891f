// The `width` and `height` parameters that most kernels share.
#pragma once

#include "base/geometry.hpp"
#include "base/keys.hpp"
#include "models/placement.hpp"

namespace wafersim {

inline constexpr int kLongestSide = 8192;

inline void declare_width(Keys& keys, int& width) {
  keys.add("width", width, "PEs from west to east").range(1, kLongestSide);
}

inline void declare_rectangle(Keys& keys, Size& size) {
  declare_width(keys, size.width);
  keys.add("height", size.height, "PEs from north to south").range(1, kLongestSide);
}

// The whole wafer less the border, the memcpy columns and `buffer_columns`.
inline Size largest_rectangle(const FabricConfig& fabric, int buffer_columns = 0) {
  constexpr int kBorders = 2 * Placement::kBorder;
  constexpr int kMemcpyColumns = Placement::kWestMemcpyColumns + Placement::kEastMemcpyColumns;
  return {fabric.max_dims.width - kBorders - kMemcpyColumns - buffer_columns,
          fabric.max_dims.height - kBorders};
}

// The first column of strip `index`, when `columns` are cut into `strips` as equal as possible.
constexpr int strip_start(int columns, int strips, int index) { return columns * index / strips; }

}  // namespace wafersim

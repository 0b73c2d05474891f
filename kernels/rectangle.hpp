// The `width` and `height` parameters that most kernels share.
#pragma once

#include "base/geometry.hpp"
#include "base/keys.hpp"

namespace wafersim {

inline constexpr int kLongestSide = 8192;

inline void declare_width(Keys& keys, int& width) {
  keys.add("width", width, "PEs from west to east").range(1, kLongestSide);
}

inline void declare_rectangle(Keys& keys, Size& size) {
  declare_width(keys, size.width);
  keys.add("height", size.height, "PEs from north to south").range(1, kLongestSide);
}

}  // namespace wafersim

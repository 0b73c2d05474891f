// Gives trees colors so that no two share one at a router. Each router keeps the set of its colors,
// which takes the place of a conflict graph.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/routing/trees.hpp"

namespace wafersim {

// The color of a tree for which all kMostColors were taken.
inline constexpr Color kNoColor{kMostColors};

// Keeps the `fixed` colors, which must not clash, and takes the others from the low end of
// `palette`. It stops looking for fewer once it has used `fewest`.
std::vector<Color> color_trees(const Trees& trees, std::span<const std::optional<Color>> fixed,
                               Bits palette, int fewest);

}  // namespace wafersim

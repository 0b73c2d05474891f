#include "kernels/routing/coloring.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace wafersim {
namespace {

using TreeOrder = std::vector<std::uint32_t>;

struct Coloring {
  std::vector<Color> colors;
  // How many colors it takes; trees left without one count as one each.
  std::int64_t cost = 0;
};

template <class Rank>
TreeOrder order_by(const Trees& trees, Rank rank) {
  std::vector<std::pair<decltype(rank(0U)), std::uint32_t>> ranked(trees.count());
  for (std::uint32_t tree = 0; tree < ranked.size(); ++tree) {
    ranked[tree] = {rank(tree), tree};
  }
  std::ranges::sort(ranked);
  TreeOrder order(ranked.size());
  std::ranges::transform(ranked, order.begin(), [](const auto& entry) { return entry.second; });
  return order;
}

Coloring first_fit(const Trees& trees, std::span<const std::optional<Color>> fixed, Bits palette,
                   const TreeOrder& order) {
  Coloring result{.colors = std::vector<Color>(trees.count(), kNoColor)};
  std::vector<Bits> taken(trees.routers());
  Bits used = 0;
  const auto give = [&](std::size_t tree, Color color) {
    result.colors[tree] = color;
    used |= bit(number(color));
    for (const Hop& hop : trees[tree]) {
      taken[hop.router] |= bit(number(color));
    }
  };
  for (std::size_t tree = 0; tree < fixed.size(); ++tree) {
    if (fixed[tree]) {
      give(tree, *fixed[tree]);
    }
  }
  for (const std::uint32_t tree : order) {
    if (fixed[tree]) {
      continue;
    }
    Bits free = palette;
    for (const Hop& hop : trees[tree]) {
      free &= ~taken[hop.router];
    }
    if (free == 0) {
      ++result.cost;
    } else {
      give(tree, static_cast<Color>(std::countr_zero(free)));
    }
  }
  result.cost += std::popcount(used);
  return result;
}

}  // namespace

std::vector<Color> color_trees(const Trees& trees, std::span<const std::optional<Color>> fixed,
                               Bits palette, int fewest) {
  // Long trees first, and those of one shape in a sweep, which colors a shift periodically.
  const auto by_shape = [&](std::uint32_t tree) {
    const std::span<const Hop> hops = trees[tree];
    return std::tuple{-static_cast<int>(hops.size()), hops.back().router - hops.front().router,
                      hops.front().router};
  };
  // A sweep from the north-west is the best order within one row or column.
  const auto by_corner = [&](std::uint32_t tree) {
    return std::ranges::min(trees[tree], {}, &Hop::router).router;
  };
  Coloring best = first_fit(trees, fixed, palette, order_by(trees, by_shape));
  const auto try_order = [&](auto rank) {
    if (best.cost > fewest) {
      Coloring other = first_fit(trees, fixed, palette, order_by(trees, rank));
      if (other.cost <= best.cost) {
        best = std::move(other);
      }
    }
  };
  try_order(by_corner);
  // Taking whole colors in reverse often empties one.
  constexpr int kRounds = 4;
  for (int round = 0; round < kRounds; ++round) {
    try_order([&](std::uint32_t tree) { return -static_cast<int>(best.colors[tree]); });
  }
  return std::move(best.colors);
}

}  // namespace wafersim

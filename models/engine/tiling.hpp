// Runs a busy wafer in an order that keeps its state in cache. A tile depends only on what its
// neighbors did in earlier cycles, so a small block of tiles can run many cycles in a row if it
// slides one tile to the north-west in each. Neighbors still act in the order of their ids within a
// cycle, so the results are the same.
#pragma once

#include <algorithm>

#include "models/engine/engine.hpp"

namespace wafersim {

// The longest stretch of cycles that is run block by block.
inline constexpr Cycles kLongestWindow{64};
// A block's state should stay near the processor. A PE uses a different part of its state in each
// cycle, so its block must last longer to be of use.
constexpr int block_side(bool with_pes) { return with_pes ? 48 : 20; }

// Runs the tiles through the cycles from `first`, which must be the next due, up to `end`.
template <class Serve>
void run_in_blocks(Wheel& wheel, const ActorIds& ids, Cycles first, Cycles end, int side,
                   Serve serve) {
  const auto [width, height] = ids.core;
  const auto cycles = static_cast<int>((end - first).count());
  wheel.open_window(first, end);
  for (int top = 0; top < height + cycles; top += side) {
    for (int left = 0; left < width + cycles; left += side) {
      const int last_slide = std::min(cycles, std::min(top, left) + side);
      for (int slide = std::max({0, top - height, left - width}); slide < last_slide; ++slide) {
        const int west = std::max(left - slide, 0);
        const int east = std::min(left + side - slide, width);
        const int south = std::min(top + side - slide, height);
        const int north = std::max(top - slide, 0);
        if (!wheel.may_be_due(first + Cycles{slide}, ids.pe({west, north}),
                              ids.router({east - 1, south - 1}))) {
          continue;
        }
        for (int y = north; y < south; ++y) {
          wheel.run_range(first + Cycles{slide}, ids.pe({west, y}), ids.pe({east, y}), serve);
        }
      }
    }
  }
  wheel.close_window();
}

}  // namespace wafersim

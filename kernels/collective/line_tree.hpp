// Who sends to whom when a line of PEs reduces toward position 0. Every algorithm is a tree in
// which a subtree is a run of neighbors with its root first, so no two messages cross. A PE adds up
// its children's vectors, the nearest first, and sends the sum to its parent.
#pragma once

#include <cstdint>
#include <vector>

namespace wafersim::collective {

enum class Algorithm : std::uint8_t { kChain, kTree, kTwoPhase, kStar };

class LineTree {
 public:
  // Only kTwoPhase has groups.
  LineTree(Algorithm algorithm, int count, int group_size);

  [[nodiscard]] int count() const { return static_cast<int>(ends_.size()); }
  // The position after the subtree of `position`. A first child lies next to its parent, and each
  // further one at the end of the child before.
  [[nodiscard]] int end(int position) const { return ends_[static_cast<std::size_t>(position)]; }

 private:
  std::vector<int> ends_;
};

}  // namespace wafersim::collective

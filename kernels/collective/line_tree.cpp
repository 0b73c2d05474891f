#include "kernels/collective/line_tree.hpp"

#include <algorithm>

namespace wafersim::collective {

LineTree::LineTree(Algorithm algorithm, int count, int group_size)
    : ends_(static_cast<std::size_t>(count), count) {
  const auto subtree_size = [&](int position) {
    switch (algorithm) {
      case Algorithm::kTree:
        return position & -position;
      case Algorithm::kTwoPhase:
        return position % group_size == 0 ? count : group_size - (position % group_size);
      case Algorithm::kStar:
        return 1;
      case Algorithm::kChain:
        break;
    }
    return count;
  };
  for (int position = 1; position < count; ++position) {
    ends_[static_cast<std::size_t>(position)] = std::min(count, position + subtree_size(position));
  }
}

}  // namespace wafersim::collective

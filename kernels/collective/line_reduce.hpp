// The routes and the PE code of a reduction along a row or a column. Any tree takes two colors,
// which alternate with depth. Once a PE is done with a color, its switch lets the messages of PEs
// further out pass through.
#pragma once

#include <array>
#include <vector>

#include "kernels/collective/line_tree.hpp"
#include "models/wafer.hpp"

namespace wafersim::collective {

class LineReduce {
 public:
  struct Resources {
    // The direction of position 0.
    Port inward;
    std::array<Color, 2> colors;
    QueueId input;
    QueueId output;
  };

  LineReduce(LineTree tree, const Resources& resources);

  // The colors that need a switch somewhere on the line.
  [[nodiscard]] std::vector<Color> switched_colors() const;
  void route(Wafer& wafer, Coord at, int position) const;
  // Leaves the sum in `data` at position 0, and partial sums elsewhere.
  Task run(Pe& pe, int position, Array<float> data) const;

 private:
  struct Node {
    // The index of the color on which it sends. It receives on the other.
    std::size_t side = 0;
    // For each color, whether a message from further out passes through this router.
    std::array<bool, 2> passed{};
    bool last_child = false;
  };

  [[nodiscard]] const Node& node(int position) const {
    return nodes_[static_cast<std::size_t>(position)];
  }

  LineTree tree_;
  Resources resources_;
  std::vector<Node> nodes_;
};

}  // namespace wafersim::collective

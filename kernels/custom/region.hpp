// A set of PEs, written as [x, y] or as {x: ..., y: ...}.
#pragma once

#include "kernels/custom/node.hpp"
#include "models/io/command.hpp"

namespace wafersim::custom {

struct Region {
  Axis columns;
  Axis rows;

  static Region whole(Size size) { return {{.count = size.width}, {.count = size.height}}; }

  [[nodiscard]] Coord first() const { return {columns.first, rows.first}; }
  [[nodiscard]] Size size() const { return {columns.count, rows.count}; }
  [[nodiscard]] bool is_one_pe() const { return size().area() == 1; }
  [[nodiscard]] bool contains(Coord at) const { return columns.has(at.x) && rows.has(at.y); }

  template <class Visit>
  void for_each(Visit visit) const {
    for_each_coord(size(), [&](Coord i) { visit(Coord{columns.at(i.x), rows.at(i.y)}); });
  }
};

// The whole rectangle if there is no node.
Region read_region(const std::optional<Node>& node, Size size);
// The two items of a list such as [x, y].
std::vector<Node> read_pair(const Node& node, std::string_view example);

}  // namespace wafersim::custom

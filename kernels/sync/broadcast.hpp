// The routes of a multicast from one corner of a rectangle to all its other PEs: along the corner's
// column, and from there along every row.
#pragma once

#include "base/geometry.hpp"
#include "models/fabric/switch.hpp"

namespace wafersim {

inline Route broadcast_route(Coord at, Size size, Coord corner) {
  using enum Port;
  const Port along_row = corner.x == 0 ? kEast : kWest;
  const Port along_column = corner.y == 0 ? kSouth : kNorth;
  const Coord far{size.width - 1 - corner.x, size.height - 1 - corner.y};

  Route route{.rx = {opposite(at.x == corner.x ? along_column : along_row)}, .tx = {kRamp}};
  if (at == corner) {
    route = {.rx = {kRamp}, .tx = {}};
  }
  if (at.x != far.x) {
    route.tx.add(along_row);
  }
  if (at.x == corner.x && at.y != far.y) {
    route.tx.add(along_column);
  }
  return route;
}

}  // namespace wafersim

// Directions and distances on the mesh.
#pragma once

#include <cstdlib>

#include "base/geometry.hpp"
#include "models/fabric/wavelet.hpp"

namespace wafersim {

// The first link from `from` to another tile, going along the column before the row. Walking so
// from a destination to its source retraces the XY route.
constexpr Port port_toward(Coord from, Coord to) {
  if (from.y != to.y) {
    return to.y > from.y ? Port::kSouth : Port::kNorth;
  }
  return to.x > from.x ? Port::kEast : Port::kWest;
}

inline int hops_between(Coord a, Coord b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); }

}  // namespace wafersim

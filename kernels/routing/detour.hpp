// The shortest way around dead tiles and links.
#pragma once

#include <functional>
#include <vector>

#include "models/fabric/terrain.hpp"

namespace wafersim {

// The tiles after `start` on a shortest live way to the nearest other tile that `is_goal` accepts.
// Empty if there is none. The cost follows the tiles searched, not the size of the mesh.
std::vector<Coord> find_detour(Size size, const Terrain& terrain, Coord start,
                               const std::function<bool(Coord)>& is_goal);

}  // namespace wafersim

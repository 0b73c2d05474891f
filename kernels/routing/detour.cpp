#include "kernels/routing/detour.hpp"

#include <algorithm>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/filtered_graph.hpp>
#include <boost/graph/grid_graph.hpp>
#include <map>
#include <optional>

#include "kernels/routing/ports.hpp"

namespace wafersim {
namespace {

using Grid = boost::grid_graph<2>;
using GridVertex = Grid::vertex_descriptor;

Coord tile_of(const GridVertex& vertex) {
  return {static_cast<int>(vertex[0]), static_cast<int>(vertex[1])};
}

GridVertex vertex_of(int x, int y) {
  return {{static_cast<std::size_t>(x), static_cast<std::size_t>(y)}};
}

struct LiveLink {
  Size size;
  const Terrain* terrain = nullptr;

  bool operator()(const Grid::edge_descriptor& link) const {
    const Coord from = tile_of(link.first);
    const Coord to = tile_of(link.second);
    return size.contains(to) && !terrain->is_dead(from, port_toward(from, to));
  }
};

// Ends the search by running empty once a goal has entered.
struct Frontier : boost::queue<GridVertex> {
  const std::function<bool(Coord)>& is_goal;
  Coord start;
  std::optional<GridVertex> goal{};

  void push(const GridVertex& vertex) {
    if (!goal && tile_of(vertex) != start && is_goal(tile_of(vertex))) {
      goal = vertex;
    }
    queue::push(vertex);
  }
  [[nodiscard]] bool empty() const { return goal || queue::empty(); }
};

}  // namespace

std::vector<Coord> find_detour(Size size, const Terrain& terrain, Coord start,
                               const std::function<bool(Coord)>& is_goal) {
  // A grid_graph needs two vertices along each axis, so it gets a margin that no live link enters.
  const Grid grid(vertex_of(size.width + 1, size.height + 1));
  const boost::filtered_graph<Grid, LiveLink> mesh(grid, LiveLink{size, &terrain});
  std::map<GridVertex, boost::default_color_type> visited;
  std::map<GridVertex, GridVertex> came_from;
  Frontier frontier{{}, is_goal, start};
  boost::breadth_first_visit(mesh, vertex_of(start.x, start.y), frontier,
                             boost::make_bfs_visitor(boost::record_predecessors(
                                 boost::make_assoc_property_map(came_from), boost::on_tree_edge{})),
                             boost::make_assoc_property_map(visited));

  std::vector<Coord> way;
  if (frontier.goal) {
    for (GridVertex at = *frontier.goal; tile_of(at) != start; at = came_from.at(at)) {
      way.push_back(tile_of(at));
    }
  }
  std::ranges::reverse(way);
  return way;
}

}  // namespace wafersim

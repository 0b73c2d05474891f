#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <unordered_map>

#include "host/waits.hpp"

namespace wafersim {

std::vector<const Wait*> find_wait_cycle(const std::vector<Wait>& waits, Size size) {
  std::vector<const Wait*> on_peers;
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  for (const Wait& wait : waits) {
    if (wait.obstacle && (wait.obstacle->kind == Obstacle::Kind::kSender ||
                          wait.obstacle->kind == Obstacle::Kind::kReceiver)) {
      on_peers.push_back(&wait);
      edges.emplace_back(size.index(wait.at), size.index(wait.obstacle->at));
    }
  }
  const auto tiles = static_cast<std::size_t>(size.area());
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted, edges.begin(),
                                                   edges.end(), tiles);
  std::vector<std::size_t> component(tiles);
  boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));

  // Following any edges that stay within a component must lead round to a PE seen before.
  std::unordered_map<std::size_t, std::size_t> onward;
  std::optional<std::size_t> pe;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (component[edges[i].first] == component[edges[i].second]) {
      onward.try_emplace(edges[i].first, i);
      pe = pe.value_or(edges[i].first);
    }
  }
  std::vector<const Wait*> walk;
  std::unordered_map<std::size_t, std::ptrdiff_t> seen_at;
  for (; pe && seen_at.try_emplace(*pe, std::ssize(walk)).second; pe = edges[onward[*pe]].second) {
    walk.push_back(on_peers[onward[*pe]]);
  }
  return {walk.begin() + (pe ? seen_at[*pe] : 0), walk.end()};
}

}  // namespace wafersim

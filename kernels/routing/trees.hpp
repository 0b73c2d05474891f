// The routers that each connection passes, and its route at each: a tree from its source, along the
// row and then along the columns, bent around any defects.
#pragma once

#include <span>
#include <vector>

#include "kernels/routing/connection.hpp"
#include "models/fabric/switch.hpp"
#include "models/fabric/terrain.hpp"

namespace wafersim {

struct Hop {
  // As Size::index() counts.
  std::uint32_t router = 0;
  // With no tx, the connection holds its color here, but has no route.
  Route route;
};

class Trees {
 public:
  Trees(Size size, const Terrain& terrain);

  // Throws RoutingError.
  void add(const Connection& connection);
  void drop_last();

  [[nodiscard]] std::size_t count() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t routers() const { return places_.size(); }
  // The source comes first.
  [[nodiscard]] std::span<const Hop> operator[](std::size_t tree) const {
    return std::span{hops_}.subspan(starts_[tree], starts_[tree + 1] - starts_[tree]);
  }

 private:
  [[nodiscard]] bool reaches(Coord at) const;
  Hop& hop_at(Coord at);
  void link(Coord from, Port port);
  void check_end(const Connection& connection, Coord at) const;
  void follow_path(const Connection& connection);
  void grow_to(const Connection& connection, Coord destination);
  void erase_loops();

  Size size_;
  const Terrain& terrain_;
  std::vector<Hop> hops_;
  std::vector<std::size_t> starts_{0};
  // By router: its position in the tree being built, which is stale unless the hop there agrees.
  std::vector<std::uint32_t> places_;
  // From a destination back to the tree.
  std::vector<Coord> walk_;
};

}  // namespace wafersim

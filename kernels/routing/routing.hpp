// Automatic routing: gives each connection a color and a route at every router on its way.
//
//   Routing routing(size, terrain, config.fabric);
//   const ConnectionId id = routing.add({.name = "east", .source = at, .destinations = {&to, 1}});
//   routing.assign_colors();
//   routing.configure(wafer);  // then send on routing.color(id)
#pragma once

#include <set>
#include <string>
#include <vector>

#include "kernels/routing/trees.hpp"

namespace wafersim {

class Wafer;

class Routing {
 public:
  // `terrain` must outlive the last add(). No connection gets a host color, or one of `reserved`.
  Routing(Size size, const Terrain& terrain, FabricConfig fabric, Bits reserved = 0);

  // Both throw RoutingError. Colors are assigned once, after the last connection is added.
  ConnectionId add(const Connection& connection);
  void assign_colors();

  [[nodiscard]] Color color(ConnectionId id) const { return colors_[number(id)]; }
  [[nodiscard]] Bits colors_used() const;
  [[nodiscard]] std::span<const Hop> hops(ConnectionId id) const { return trees_[number(id)]; }
  // The routers of all connections, counted once for each.
  [[nodiscard]] std::int64_t total_hops() const { return total_hops_; }
  // The flow that holds `color` at a router, or "". The first call indexes every route.
  [[nodiscard]] std::string_view name_at(Coord at, Color color) const;

  // Throws a Fault that names the flow if the kernel has put one of these colors to its own use.
  void configure(Wafer& wafer) const;

 private:
  [[nodiscard]] const std::string& name(std::size_t tree) const { return *names_[tree]; }
  [[nodiscard]] std::vector<std::size_t> trees_at(std::size_t router) const;
  [[nodiscard]] std::string describe(std::size_t tree) const;
  [[nodiscard]] bool exists(Color color) const { return static_cast<int>(color) < fabric_.colors; }
  void check_fixed_colors() const;
  [[nodiscard]] RoutingError overloaded() const;
  [[nodiscard]] RoutingError out_of_colors(std::size_t tree, const std::string& needed) const;

  Size size_;
  FabricConfig fabric_;
  Bits palette_ = 0;
  Trees trees_;
  std::set<std::string, std::less<>> flows_;
  // By connection.
  std::vector<const std::string*> names_;
  std::vector<std::optional<Color>> fixed_;
  std::vector<Color> colors_;
  // By router: how many connections pass it.
  std::vector<int> loads_;
  int highest_load_ = 0;
  std::int64_t total_hops_ = 0;
  // Each hop's router and connection, sorted.
  mutable std::vector<std::pair<std::uint32_t, std::uint32_t>> by_router_;
};

}  // namespace wafersim

#include "kernels/routing/trees.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "kernels/routing/detour.hpp"
#include "kernels/routing/ports.hpp"

namespace wafersim {

Trees::Trees(Size size, const Terrain& terrain)
    : size_(size), terrain_(terrain), places_(static_cast<std::size_t>(size.area())) {}

void Trees::add(const Connection& connection) {
  check_end(connection, connection.source);
  hop_at(connection.source).route.rx = {Port::kRamp};
  if (connection.path) {
    follow_path(connection);
  }
  for (const Coord destination : connection.destinations) {
    check_end(connection, destination);
    if (!connection.path) {
      grow_to(connection, destination);
    }
    if (Route& route = hop_at(destination).route; !route.rx.empty()) {
      route.tx.add(Port::kRamp);
    }
  }
  starts_.push_back(hops_.size());
}

void Trees::drop_last() {
  starts_.pop_back();
  hops_.resize(starts_.back());
}

bool Trees::reaches(Coord at) const {
  const std::size_t place = starts_.back() + places_[size_.index(at)];
  return place < hops_.size() && hops_[place].router == size_.index(at);
}

Hop& Trees::hop_at(Coord at) {
  const std::size_t router = size_.index(at);
  if (!reaches(at)) {
    places_[router] = static_cast<std::uint32_t>(hops_.size() - starts_.back());
    hops_.push_back({.router = static_cast<std::uint32_t>(router), .route = {}});
  }
  return hops_[starts_.back() + places_[router]];
}

void Trees::link(Coord from, Port port) {
  hop_at(from).route.tx.add(port);
  hop_at(neighbor(from, port)).route.rx = {opposite(port)};
}

void Trees::check_end(const Connection& connection, Coord at) const {
  if (!size_.contains(at)) {
    throw RoutingError(connection.name,
                       fmt::format("has an end at ({}, {}), but the PEs are (0, 0) to ({}, {})",
                                   at.x, at.y, size_.width - 1, size_.height - 1));
  }
  if (terrain_.tile_is_dead(at)) {
    throw RoutingError(
        connection.name,
        fmt::format("has an end on the dead tile ({}, {}); move it, or change fabric.defects", at.x,
                    at.y));
  }
}

void Trees::follow_path(const Connection& connection) {
  Coord at = connection.source;
  for (const Port port : *connection.path) {
    const Coord next = neighbor(at, port);
    const auto refusal = [&](std::string_view why) {
      return RoutingError(connection.name, fmt::format("has a path that goes {} from ({}, {}), {}",
                                                       name_of(port), at.x, at.y, why));
    };
    if (!size_.contains(next)) {
      throw refusal("off the program rectangle; keep it inside");
    }
    if (terrain_.is_dead(at, port)) {
      throw refusal(fmt::format("into the dead {} ({}, {}); without a path it would go around",
                                terrain_.tile_is_dead(next) ? "tile" : "link to", next.x, next.y));
    }
    if (reaches(next)) {
      throw refusal("back to a router that it has passed; a color can pass each router once");
    }
    link(at, port);
    at = next;
  }
}

// Walking backward stops at the first router of the tree, so no link is walked twice.
void Trees::grow_to(const Connection& connection, Coord destination) {
  const Coord source = connection.source;
  bool bent = false;
  walk_.assign(1, destination);
  while (!reaches(walk_.back())) {
    const Coord at = walk_.back();
    if (const Port port = port_toward(at, source); !terrain_.is_dead(at, port)) {
      walk_.push_back(neighbor(at, port));
      continue;
    }
    const std::vector<Coord> detour = find_detour(size_, terrain_, at, [&](Coord tile) {
      return reaches(tile) || hops_between(tile, source) < hops_between(at, source);
    });
    if (detour.empty()) {
      throw RoutingError(
          connection.name,
          fmt::format("has no way from ({}, {}) to ({}, {}): fabric.defects cuts them apart",
                      source.x, source.y, destination.x, destination.y));
    }
    walk_.insert(walk_.end(), detour.begin(), detour.end());
    bent = true;
  }
  if (bent) {
    erase_loops();
  }
  for (std::size_t i = walk_.size() - 1; i > 0; --i) {
    link(walk_[i], port_toward(walk_[i], walk_[i - 1]));
  }
}

// A detour out of a dead end goes back over tiles that the walk has seen.
void Trees::erase_loops() {
  std::unordered_map<std::size_t, std::size_t> last_visit;
  for (std::size_t i = 0; i < walk_.size(); ++i) {
    last_visit[size_.index(walk_[i])] = i;
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < walk_.size(); ++i) {
    i = last_visit[size_.index(walk_[i])];
    walk_[kept++] = walk_[i];
  }
  walk_.resize(kept);
}

}  // namespace wafersim

#include "kernels/routing/routing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "kernels/routing/coloring.hpp"
#include "models/wafer.hpp"

namespace wafersim {

Routing::Routing(Size size, const Terrain& terrain, FabricConfig fabric, Bits reserved)
    : size_(size), fabric_(std::move(fabric)), trees_(size, terrain), loads_(trees_.routers()) {
  // Colors that this machine lacks are handed out too, to learn how many would do.
  for (const unsigned color : EachBit{~reserved}) {
    palette_ |= is_host_color(static_cast<Color>(color)) ? 0 : bit(color);
  }
}

ConnectionId Routing::add(const Connection& connection) {
  if (const std::optional<Color> color = connection.color) {
    if (const auto objection = objection_to(*color, fabric_)) {
      throw RoutingError(connection.name, "cannot have its color: " + *objection);
    }
    if ((palette_ & bit(number(*color))) == 0) {
      throw RoutingError(connection.name,
                         fmt::format("cannot have color {}, which is set aside", number(*color)));
    }
  }
  const std::size_t tree = trees_.count();
  const bool hopeless = highest_load_ > static_cast<int>(kMostColors);
  trees_.add(connection);
  total_hops_ += std::ssize(trees_[tree]);
  for (const Hop& hop : trees_[tree]) {
    highest_load_ = std::max(highest_load_, ++loads_[hop.router]);
  }
  // The refusal to come needs only the loads of the rest, whose routes could fill the memory.
  if (hopeless) {
    trees_.drop_last();
    if (constexpr std::int64_t kWorthCounting = 50'000'000; total_hops_ > kWorthCounting) {
      throw overloaded();
    }
  } else {
    const auto known = flows_.find(connection.name);
    names_.push_back(&*(known != flows_.end() ? known : flows_.emplace(connection.name).first));
    fixed_.push_back(connection.color);
  }
  return static_cast<ConnectionId>(tree);
}

void Routing::assign_colors() {
  if (highest_load_ > static_cast<int>(kMostColors)) {
    throw overloaded();
  }
  check_fixed_colors();
  colors_ = color_trees(trees_, fixed_, palette_, highest_load_);
  const auto highest = std::ranges::max_element(colors_);
  if (highest != colors_.end() && !exists(*highest)) {
    throw out_of_colors(
        static_cast<std::size_t>(highest - colors_.begin()),
        *highest == kNoColor
            ? fmt::format("at least {}", std::max(highest_load_, std::popcount(palette_) + 1))
            : fmt::to_string(std::popcount(colors_used())));
  }
}

void Routing::check_fixed_colors() const {
  std::vector<Bits> taken(trees_.routers());
  for (std::size_t tree = 0; tree < fixed_.size(); ++tree) {
    if (!fixed_[tree]) {
      continue;
    }
    const unsigned color = number(*fixed_[tree]);
    for (const Hop& hop : trees_[tree]) {
      if ((taken[hop.router] & bit(color)) != 0) {
        const std::vector<std::size_t> here = trees_at(hop.router);
        const std::size_t other =
            *std::ranges::find(here, fixed_[tree], [&](std::size_t each) { return fixed_[each]; });
        const Coord at = size_.coord(hop.router);
        throw RoutingError(name(tree),
                           fmt::format("clashes on color {} at router ({}, {}): both {} and {} "
                                       "need it there; change a color, or leave it out",
                                       color, at.x, at.y, describe(other), describe(tree)));
      }
      taken[hop.router] |= bit(color);
    }
  }
}

RoutingError Routing::overloaded() const {
  return out_of_colors(trees_.count() - 1, fmt::format("at least {}", highest_load_));
}

// Names the busiest router on the way of `tree`.
RoutingError Routing::out_of_colors(std::size_t tree, const std::string& needed) const {
  constexpr std::size_t kMostNamed = 8;
  const auto load = [&](const Hop& hop) { return loads_[hop.router]; };
  const Hop busiest = std::ranges::max(trees_[tree], {}, load);
  std::vector<std::string> flows;
  for (const std::size_t other : trees_at(busiest.router)) {
    if (std::ranges::find(flows, name(other)) == flows.end()) {
      flows.push_back(name(other));
    }
  }
  const Bits existing = ~Bits{0} >> (kMostColors - static_cast<unsigned>(fabric_.colors));
  const Coord at = size_.coord(busiest.router);
  const std::size_t named = std::min(flows.size(), kMostNamed);
  return RoutingError(
      name(tree),
      fmt::format("finds no free color: {} colors are needed, but {} are free; {} connections meet "
                  "at router ({}, {}), from {}{} (use fewer or shorter flows, or raise "
                  "fabric.colors, up to {})",
                  needed, std::popcount(palette_ & existing), load(busiest), at.x, at.y,
                  fmt::join(std::span{flows}.first(named), ", "),
                  named < flows.size() ? fmt::format(" and {} more", flows.size() - named) : "",
                  kMostColors));
}

std::vector<std::size_t> Routing::trees_at(std::size_t router) const {
  if (by_router_.empty()) {
    for (std::uint32_t tree = 0; tree < trees_.count(); ++tree) {
      for (const Hop& hop : trees_[tree]) {
        by_router_.emplace_back(hop.router, tree);
      }
    }
    std::ranges::sort(by_router_);
  }
  std::vector<std::size_t> found;
  for (const auto& [at, tree] : std::ranges::equal_range(
           by_router_, router, {}, [](const auto& hop) { return std::size_t{hop.first}; })) {
    found.push_back(tree);
  }
  return found;
}

std::string Routing::describe(std::size_t tree) const {
  const Coord source = size_.coord(trees_[tree].front().router);
  return fmt::format("{} from ({}, {})", name(tree), source.x, source.y);
}

Bits Routing::colors_used() const {
  Bits used = 0;
  for (const Color color : colors_) {
    used |= bit(number(color));
  }
  return used;
}

std::string_view Routing::name_at(Coord at, Color color) const {
  for (const std::size_t tree : trees_at(size_.index(at))) {
    if (colors_[tree] == color) {
      return name(tree);
    }
  }
  return {};
}

void Routing::configure(Wafer& wafer) const {
  for (std::size_t tree = 0; tree < trees_.count(); ++tree) {
    for (const Hop& hop : trees_[tree]) {
      if (hop.route.tx.empty()) {
        continue;
      }
      try {
        wafer.set_route(size_.coord(hop.router), colors_[tree], hop.route);
      } catch (const Fault& fault) {
        throw Fault(
            fmt::format("{}; flow {} needs it there (give Routing the colors that the kernel uses "
                        "itself as `reserved`)",
                        fault.what(), describe(tree)));
      }
    }
  }
}

}  // namespace wafersim

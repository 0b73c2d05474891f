#include "models/fabric/terrain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/random.hpp"

namespace wafersim {

Terrain::Terrain(const Config& config, Size core)
    : core_(core),
      hop_latency_(config.fabric.hop_latency),
      ramp_latency_(config.fabric.ramp_latency),
      die_pitch_(config.fabric.die_edge.every),
      die_latency_(config.fabric.die_edge.latency) {
  const DefectsConfig& defects = config.fabric.defects;
  for (const Coord at : defects.tiles) {
    if (!core.contains(at)) {
      throw InputError("fabric.defects.tiles",
                       fmt::format("lists [{}, {}], but the program has PEs [0, 0] to [{}, {}]",
                                   at.x, at.y, core.width - 1, core.height - 1));
    }
    kill_tile(at);
  }
  for (const auto& [from, to] : defects.links) {
    const auto* const port =
        std::ranges::find(kLinkPorts, to, [at = from](Port way) { return neighbor(at, way); });
    if (!core.contains(from) || !core.contains(to) || port == kLinkPorts.end()) {
      throw InputError(
          "fabric.defects.links",
          fmt::format("lists [{}, {}] to [{}, {}], but a link joins two neighbors among "
                      "PEs [0, 0] to [{}, {}]",
                      from.x, from.y, to.x, to.y, core.width - 1, core.height - 1));
    }
    kill(from, *port);
  }
  if (defects.tile_rate == 0 && defects.link_rate == 0) {
    return;
  }

  // Each place draws from its own stream, so a larger rectangle or rate keeps the same defects.
  for_each_coord(core, [&](Coord at) {
    Random random(mix(static_cast<std::uint64_t>(config.seed)) ^
                  mix((static_cast<std::uint64_t>(at.y) << 32U) + static_cast<unsigned>(at.x)));
    if (random.uniform() < defects.tile_rate) {
      kill_tile(at);
    }
    for (const Port port : {Port::kEast, Port::kSouth}) {
      if (random.uniform() < defects.link_rate && core.contains(neighbor(at, port))) {
        kill(at, port);
      }
    }
  });
}

void Terrain::kill(Coord at, Port port) {
  dead_.resize(static_cast<std::size_t>(core_.area()));
  dead_[core_.index(at)].add(port);
  if (const Coord other = neighbor(at, port); is_link(port) && core_.contains(other)) {
    dead_[core_.index(other)].add(opposite(port));
  }
}

void Terrain::kill_tile(Coord at) {
  kill(at, Port::kRamp);
  for (const Port port : kLinkPorts) {
    kill(at, port);
  }
}

Cycles Terrain::latency(Coord at, Port port) const {
  if (!is_link(port)) {
    return ramp_latency_;
  }
  const Coord other = neighbor(at, port);
  const int far_side = other.x != at.x ? std::max(at.x, other.x) : std::max(at.y, other.y);
  return hop_latency_ + (die_pitch_ != 0 && far_side % die_pitch_ == 0 ? die_latency_ : Cycles{});
}

}  // namespace wafersim

#include "kernels/traffic/terminals.hpp"

#include <algorithm>

namespace wafersim::traffic {
namespace {

// From a word's sending to its arrival, on an empty fabric.
Cycles unloaded_latency(const Engine& engine, std::span<const Hop> hops) {
  const auto width = static_cast<std::uint32_t>(engine.ids.core.width);
  Cycles latency = engine.config.fabric.ramp_latency;
  for (const Hop& hop : hops) {
    const Coord at{static_cast<int>(hop.router % width), static_cast<int>(hop.router / width)};
    for (const Port port : hop.route.tx) {
      latency += engine.terrain.latency(at, port);
    }
  }
  return latency;
}

}  // namespace

Terminals::Terminals(Wafer& wafer, const Load& load, const Routing& routing,
                     std::span<const FlowEnds> flows)
    : rules_(wafer.engine(), load, tally_), outflows_(flows.size()) {
  Engine& engine = wafer.engine();
  terminals_.reserve(engine.ids.tiles());
  std::size_t next = 0;
  for_each_coord(wafer.size(), [&](Coord at) {
    const std::size_t first = next;
    for (; next < flows.size() && flows[next].from == at; ++next) {
      outflows_[next].lane = wafer.router(at).find(routing.color(flows[next].connection));
    }
    const std::uint64_t seed =
        mix(mix(static_cast<std::uint64_t>(engine.config.seed)) + terminals_.size());
    terminals_.push_back({Source(rules_, wafer.router(at),
                                 std::span{outflows_}.subspan(first, next - first), seed)});
    engine.wheel.wake(engine.ids.pe(at), {});
  });

  sinks_ = {engine.arena.reserve<Sink>(flows.size()), flows.size()};
  std::vector<std::uint8_t> sinks_at(terminals_.size());
  for (std::uint32_t index = 0; index < flows.size(); ++index) {
    const FlowEnds& flow = flows[index];
    const std::size_t tile = wafer.size().index(flow.to);
    const unsigned place = sinks_at[tile]++;
    terminals_[tile].sinks.at(place) = index;
    const std::span<const Hop> hops = routing.hops(flow.connection);
    Sink& sink = *std::construct_at(&sinks_[index], engine, Waiter{engine.ids.pe(flow.to), place},
                                    load.window + unloaded_latency(engine, hops),
                                    static_cast<int>(hops.size()));
    wafer.router(flow.to).connect_ramp(routing.color(flow.connection), &sink.queue());
  }
}

// The bits of Wheel::awake() stand for the sinks, and the next one for the source.
Cycles Terminals::step(std::size_t tile, Cycles now) {
  Engine& engine = rules_.engine;
  const ActorId id = ActorIds::pe_of(tile);
  Terminal& terminal = terminals_[tile];
  Cycles next_look = terminal.source.step(rules_, {id, kMostSinks}, now);
  Bits& awake = engine.wheel.awake(id);
  for (const unsigned place : EachBit{awake & lowest_bits(kMostSinks)}) {
    const Cycles when = sinks_[terminal.sinks[place]].step(engine, rules_.load, tally_, now);
    awake &= when == kNever ? ~bit(place) : ~Bits{0};
    next_look = std::min(next_look, when);
  }
  return next_look;
}

void Terminals::settle(Cycles now) {
  for (Terminal& terminal : terminals_) {
    terminal.source.settle(rules_, now);
  }
  for (Sink& sink : sinks_) {
    sink.settle(rules_.engine, tally_, now);
  }
}

bool Terminals::digests_agree() const {
  return std::ranges::equal(outflows_, sinks_, {}, &Outflow::digest, &Sink::digest);
}

}  // namespace wafersim::traffic

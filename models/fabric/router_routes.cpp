#include <fmt/core.h>

#include <algorithm>

#include "models/fabric/router.hpp"

namespace wafersim {
namespace {

constexpr Color partner(Color color) { return static_cast<Color>(number(color) ^ 1U); }

bool has_filter(const Lane* lane) { return lane->features && lane->features->config.filter; }

}  // namespace

Lane* Router::find(Color color) const {
  const auto found = std::ranges::find_if(
      lanes_, [&](const Lane* lane) { return lane->color == color && !lane->is_output_queue; });
  return found != lanes_.end() ? *found : nullptr;
}

Lane& Router::add_lane(int capacity, Color color) {
  constexpr std::size_t kUsualLanes = 4;
  constexpr std::size_t kMostLanes = std::numeric_limits<Bits>::digits;
  if (lanes_.size() == kMostLanes) {
    engine_.fault(at_, fmt::format("a router holds at most {} colors and output queues together",
                                   kMostLanes));
  }
  lanes_.reserve(kUsualLanes);
  const Queue::Consumer consumer{&inbox_, static_cast<unsigned>(lanes_.size())};
  return *lanes_.emplace_back(&engine_.arena.make<Lane>(engine_, capacity, consumer, color));
}

void Router::claim_ports(PortSet ports) {
  shares_ports_ = shares_ports_ || !(used_ports_ & ports).empty();
  used_ports_ = used_ports_ | ports;
}

Lane& Router::lane_for(Color color) {
  Lane* lane = find(color);
  if (lane == nullptr) {
    lane = &add_lane(engine_.config.fabric.buffer_depth, color);
    lane->meter = engine_.instruments ? &engine_.arena.make<LaneMeter>() : nullptr;
  }
  return *lane;
}

void Router::configure(Color color, const ColorConfig& config) {
  const FabricConfig& fabric = engine_.config.fabric;
  if (const auto objection = objection_to(color, config, fabric)) {
    engine_.fault(at_, *objection);
  }
  if (!engine_.running && (configured_ & bit(number(color))) != 0) {
    engine_.fault(at_, fmt::format("color {} is configured twice", number(color)));
  }
  configured_ |= bit(number(color));
  engine_.merges = engine_.merges || config.route.rx.several();

  Lane& lane = lane_for(color);
  lane.features = config.is_plain() ? nullptr : std::make_unique<Lane::Features>(config);
  lane.route = config.switching.route(config.route);
  claim_ports(config.route.tx);
  shares_ports_ = shares_ports_ || config.switching.has_positions();
  lane.suspended = lane.suspended || config.teardown;
  if (config.filter && std::ranges::count_if(lanes_, has_filter) > fabric.filters) {
    engine_.fault(at_,
                  fmt::format("color {} needs a filter, but all {} are in use (fabric.filters)",
                              number(color), fabric.filters));
  }
  refresh_admission(color);
  announce_route_change(lane);
}

void Router::leave_teardown(Color color) {
  Lane& lane = lane_for(color);
  lane.suspended = false;
  refresh_admission(color);
  announce_route_change(lane);
}

void Router::refresh_admission(Color color) const {
  const std::array pair{find(color), find(partner(color))};
  const auto swaps_differ = [&](Port from) { return pair[0]->swaps(from) != pair[1]->swaps(from); };
  const bool shares_arrivals = pair[1] != nullptr && std::ranges::any_of(kLinkPorts, swaps_differ);
  for (Lane* lane : pair) {
    if (lane != nullptr) {
      const Lane::Features* features = lane->features.get();
      const bool inspects =
          shares_arrivals || lane->suspended || lane->route.tx.empty() ||
          (features != nullptr && (features->config.filter || features->opens_at > 0_cycles ||
                                   features->config.route.rx.several()));
      lane->open_to = inspects ? PortSet{} : lane->route.rx;
    }
  }
}

// The senders that have yet to act in this cycle see the new route at once, and the others in the
// next.
void Router::announce_route_change(Lane& lane) {
  if (!engine_.running) {
    return;
  }
  lane.queue.forget_waiting_producer();
  for (const Port port : kRoutePorts) {
    if (Router* sender = beyond(port)) {
      sender->routes_changed_ = true;
      engine_.wheel.wake(sender->id(), engine_.wheel.now() + Cycles{sender < this ? 1 : 0});
    }
  }
}

void Router::forget_routes(Cycles now) {
  routes_changed_ = false;
  settle(now);
  inbox_.awake = inbox_.occupied;
  for (Lane* lane : lanes_) {
    lane->next = {};
  }
}

Lane& Router::add_output_queue(int depth, Color color) {
  Lane& lane = add_lane(depth, color);
  lane.is_output_queue = true;
  claim_ports({Port::kUpRamp});
  return lane;
}

void Router::connect_ramp(Color color, Queue* queue) {
  if (engine_.running) {
    engine_.wheel.wake(id(), engine_.wheel.now());
  }
  Lane& lane = lane_for(color);
  if (lane.lease) {
    settle(engine_.wheel.now());
  }
  lane.ramp = queue;
  inbox_.awake = inbox_.occupied;
}

std::array<Lane*, 2> Router::listeners(Color color, Port from) const {
  Lane* own = find(color);
  Lane* other = find(partner(color));
  const auto listens = [&](const Lane* lane, bool swapped) {
    return lane != nullptr && (configured_ & bit(number(lane->color))) != 0 &&
           lane->swaps(from) == swapped;
  };
  other = listens(other, true) ? other : nullptr;
  return listens(own, false) ? std::array{own, other} : std::array<Lane*, 2>{other, nullptr};
}

Lane* Router::find_next(Lane& lane, Port port) {
  const Router* router = beyond(port);
  if (router == nullptr) {
    engine_.fault(at_, fmt::format("color {} sends a wavelet {}, off the program rectangle",
                                   number(lane.color), name_of(port)));
  }
  if (const Terrain& terrain = engine_.terrain; terrain.is_dead(at_, port)) {
    const Coord there = router->at();
    engine_.fault(
        at_, fmt::format("color {} is routed {} into the dead {} ({}, {})", number(lane.color),
                         name_of(port), terrain.tile_is_dead(there) ? "tile" : "link to", there.x,
                         there.y));
  }
  return lane.next_by(port) = router->listeners(lane.color, opposite(port))[0];
}

// A change of route wakes the senders, so a refused wavelet needs no wake-up of its own.
Cycles Router::inspect_beyond(Lane& lane, unsigned index, Port port, Cycles now) {
  if (lane.next_by(port) == nullptr && find_next(lane, port) == nullptr) {
    return kNever;
  }
  return beyond(port)->inspect_room(lane.color, opposite(port), {&inbox_, index}, now);
}

Cycles Router::inspect_room(Color color, Port from, Queue::Producer sender, Cycles now) {
  Cycles room;
  for (Lane* lane : listeners(color, from)) {
    if (lane == nullptr) {
      continue;
    }
    if (lane->suspended || !lane->route.rx.has(from)) {
      return kNever;
    }
    if (lane->features && lane->features->opens_at > now) {
      return lane->features->opens_at;
    }
    if (lane->features && lane->features->opens_at > 0_cycles) {
      lane->features->opens_at = {};
      refresh_admission(lane->color);
    }
    if (lane->route.rx.several()) {
      const Lane::Features& features = *lane->features;
      if ((features.entered_at == now && features.entered_from != from) ||
          lane->queue.awaited_by_other(sender)) {
        engine_.fault(at_, fmt::format("color {} arrives on two ports at once, one of them {}",
                                       number(lane->color), name_of(from)));
      }
    }
    room = std::max(room, lane->queue.room(now, sender));
  }
  return room;
}

void Router::inspect_entry(Color color, Port from, Wavelet wavelet, Cycles arrival) {
  const auto [first, second] = listeners(color, from);
  if (second != nullptr) {
    engine_.trains.refer(wavelet.train(), 1);
    enter(*second, from, wavelet, arrival);
  }
  enter(*first, from, wavelet, arrival);
}

void Router::enter(Lane& lane, Port from, Wavelet wavelet, Cycles arrival) {
  const Cycles now = engine_.wheel.now();
  Lane::Features* features = lane.features.get();
  PortSet ports = lane.route.tx;
  if (features != nullptr) {
    features->entered_at = now;
    features->entered_from = from;
    if (auto& filter = features->config.filter;
        filter && ports.has(Port::kRamp) &&
        !passes(*filter, engine_.trains.word(wavelet), wavelet.is_control())) {
      ports.remove(Port::kRamp);
    }
    if (wavelet.advances_switch()) {
      features->config.switching.advance();
    }
  }
  if (wavelet.is_control()) {
    const ControlWord word{wavelet.payload()};
    const SwitchCommand command = word.command(0);
    if (command.no_ce) {
      ports.remove(Port::kRamp);
    }
    if (features != nullptr && features->config.switching.execute(command.opcode)) {
      wavelet = Wavelet::control(word.popped().word());
    }
    if (command.opcode == Opcode::kTeardown) {
      lane.suspended = true;
      lane.open_to = {};
      teardowns_due_ = now + 1_cycles;
      teardowns_ |= bit(number(lane.color));
      engine_.wheel.wake(engine_.ids.pe(at_), now + 1_cycles);
    }
  }

  if (ports.empty()) {
    engine_.trains.refer(wavelet.train(), -1);
  } else {
    lane.admit(engine_.wheel, wavelet.bound_for(ports), arrival);
  }
  if (features != nullptr) {
    turn_switch(lane, now);
  }
}

// News of an opened port takes two cycles to reach the sender there, which is two links from the
// one that turned the switch.
void Router::turn_switch(Lane& lane, Cycles now) {
  const ColorConfig& config = lane.features->config;
  const Route route = config.switching.route(config.route);
  if (route == lane.route) {
    return;
  }
  const PortSet opened = route.rx - lane.route.rx;
  lane.route = route;
  for (const Port port : opened) {
    lane.features->opens_at = now + 2_cycles;
    if (Router* sender = beyond(port)) {
      sender->inbox_.awake = sender->inbox_.occupied;
      engine_.wheel.wake(sender->id(), now + 2_cycles);
    }
  }
  refresh_admission(lane.color);
}

}  // namespace wafersim

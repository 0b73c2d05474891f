#include <fmt/core.h>

#include <algorithm>

#include "models/fabric/router.hpp"

namespace wafersim {
namespace {

constexpr Color partner(Color color) { return static_cast<Color>(number(color) ^ 1U); }

// Under this key, no search by color finds an output queue.
constexpr Color kOutputQueue{0xff};

std::string describe(Route route) {
  const auto names = [](PortSet ports) {
    std::string text;
    for (const Port port : ports) {
      text += fmt::format("{}{}", text.empty() ? "" : "+", name_of(port));
    }
    return text.empty() ? "nowhere" : text;
  };
  return fmt::format("{} to {}", names(route.rx), names(route.tx));
}

bool has_filter(const Lane* lane) {
  return lane->features() != nullptr && lane->features()->config.filter;
}

}  // namespace

Lane& Router::add_lane(int capacity, Color color, Color key) {
  constexpr std::size_t kMostLanes = std::numeric_limits<Bits>::digits;
  if (lanes_.size() == kMostLanes) {
    engine_.fault(at_, fmt::format("a router holds at most {} colors and output queues together",
                                   kMostLanes));
  }
  return lanes_.add(key,
                    engine_.lanes.make<Lane>(engine_, capacity, Waiter{id_, lanes_.size()}, color));
}

void Router::claim_ports(Lane& lane, PortSet ports) {
  lane.add_ports(ports);
  for (const Port port : ports& contested_ports()) {
    port_lanes_[number(port)] |= lane.own_bit();
  }
  const bool simple =
      !lane.ports().empty() && !lane.ports().several() && engine_.shortcuts && !engine_.instruments;
  simple_ = simple ? simple_ | lane.own_bit() : simple_ & ~lane.own_bit();
}

Lane& Router::lane_for(Color color) {
  Lane* lane = find(color);
  if (lane == nullptr) {
    lane = &add_lane(engine_.config.fabric.buffer_depth, color, color);
    if (engine_.instruments) {
      lane->set_meter(engine_.arena.make<LaneMeter>());
    }
  }
  return *lane;
}

void Router::configure(Color color, const ColorConfig& config) {
  const FabricConfig& fabric = engine_.config.fabric;
  if (const auto objection = objection_to(color, config, fabric)) {
    engine_.fault(at_, *objection);
  }
  if (!engine_.running && (configured_ & bit(number(color))) != 0) {
    engine_.fault(at_, fmt::format("color {} is configured twice: as {}, and as {}", number(color),
                                   describe(find(color)->route), describe(config.route)));
  }
  if (engine_.flows) {
    engine_.check_disturbance(at_, color);
    if (!lane_for(color).suspended) {
      engine_.check_flow(at_, color);
    }
  }
  lift_pipes(config.swap_x || config.swap_y ? std::nullopt : std::optional{color});
  configured_ |= bit(number(color));
  engine_.merges = engine_.merges || config.route.rx.several();

  Lane& lane = lane_for(color);
  lane.set_features(config);
  swaps_ = swaps_ || config.swap_x || config.swap_y;
  lane.route = config.switching.route(config.route);
  if (!lane.has_beats() && !lane.head().full()) {
    lane.forget_ports();
    for (Bits& lanes : port_lanes_) {
      lanes &= ~lane.own_bit();
    }
  }
  claim_ports(lane, config.switching.every_position(config.route).tx);
  for (const Port port : lane.route.tx) {
    feeds_[number(port)] = feeds_[number(port)] | lane.route.rx;
  }
  lane.suspended = lane.suspended || config.teardown;
  if (config.filter && std::ranges::count_if(lanes(), has_filter) > fabric.filters) {
    engine_.fault(at_,
                  fmt::format("color {} needs a filter, but all {} are in use (fabric.filters)",
                              number(color), fabric.filters));
  }
  refresh_admission(lane);
  announce_route_change(lane);
}

void Router::leave_teardown(Color color) {
  if (engine_.flows) {
    engine_.check_disturbance(at_, color);
  }
  Lane& lane = lane_for(color);
  lane.suspended = false;
  refresh_admission(lane);
  announce_route_change(lane);
}

void Router::refresh_admission(Lane& changed) const {
  const std::array pair{&changed, swaps_ ? find(partner(changed.color)) : nullptr};
  const auto swaps_differ = [&](Port from) { return pair[0]->swaps(from) != pair[1]->swaps(from); };
  const bool shares_arrivals = pair[1] != nullptr && std::ranges::any_of(kLinkPorts, swaps_differ);
  for (Lane* lane : pair) {
    if (lane != nullptr) {
      const Lane::Features* features = lane->features();
      const bool inspects =
          shares_arrivals || lane->suspended || lane->route.tx.empty() ||
          (features != nullptr && (features->config.filter || features->opens_at > 0_cycles ||
                                   features->config.route.rx.several()));
      lane->set_admission(inspects ? PortSet{} : lane->route.rx, lane->route.tx);
    }
  }
}

// The senders that have yet to act in this cycle see the new route at once, and the others in the
// next.
void Router::announce_route_change(Lane& lane) {
  if (!engine_.running) {
    return;
  }
  lane.forget_waiting_producer();
  for (const Port port : kRoutePorts) {
    if (Router* sender = sender_at(port)) {
      sender->changed_ports_.add(is_link(port) ? opposite(port) : port);
      sender->full_steps_from_ = {};
      engine_.wheel.wake(sender->id_, engine_.wheel.now() + Cycles{sender < this ? 1 : 0});
    }
  }
}

void Router::forget_routes(Cycles now) {
  const PortSet ports = std::exchange(changed_ports_, {});
  Bits lanes = ports.has(Port::kRamp) ? all_lanes() : leased_;
  settle(now);
  for (const Port port : ports - PortSet{Port::kRamp}) {
    lanes |= port_lanes_[number(port)];
  }
  awake() |= lanes;
  for (const unsigned index : EachBit{lanes}) {
    lanes_[index].forget_next_lanes();
  }
}

bool Router::holds_wavelet_for(PortSet ports, Cycles now) const {
  return std::ranges::any_of(lanes(), [&](Lane* lane) {
    const Lane* routed = lane->arrival(now) != kNever ? find(lane->color) : nullptr;
    return routed != nullptr && !(routed->ports() & ports).empty();
  });
}

bool Router::is_empty() const {
  return std::ranges::none_of(
      lanes(), [](const Lane* lane) { return lane->has_beats() || lane->head().full(); });
}

void Router::prepare_to_flow() {
  forget_ways(kAlongRow | kAlongColumn);
  flowing_ports_ = {};
  for (Lane* lane : lanes()) {
    lane->partly_sent = false;
  }
}

void Router::look_afresh(Cycles now) {
  forget_ways(kAlongRow | kAlongColumn);
  Bits occupied = 0;
  for (Lane* lane : lanes()) {
    if (!lane->ports().has(Port::kUpRamp)) {
      lane->forget_waiting_producer();
    }
    occupied |= lane->head().full() ? lane->own_bit() : 0;
  }
  if (occupied != 0) {
    engine_.wheel.wake(id_, occupied, now);
  }
}

void Router::forget_ways(PortSet ports) {
  for (const Port port : ports) {
    for (const unsigned index : EachBit{port_lanes_[number(port)]}) {
      lanes_[index].set_target(port, nullptr);
    }
  }
}

// The router that has to hear of a change at `port`, if any.
Router* Router::sender_at(Port port) {
  return engine_.barred_ports.has(port) ? nullptr : beyond(port);
}

Lane& Router::add_output_queue(int depth, Color color) {
  Lane& lane = add_lane(depth, color, kOutputQueue);
  claim_ports(lane, {Port::kUpRamp});
  for (unsigned index = 0; index + 1 < lanes_.size(); ++index) {
    if (lanes_.keys()[index] == kOutputQueue && lanes_[index].color == color) {
      engine_.check_flow(at_, color);
      lift_pipes(color);
      settle(engine_.wheel.now());
      engine_.wheel.wake(id_, engine_.wheel.now());
      twins_ |= bit(index) | lane.own_bit();
      simple_ &= ~twins_;
    }
  }
  return lane;
}

void Router::connect_ramp(Color color, Queue* queue) {
  lift_pipes(color);
  Lane& lane = lane_for(color);
  if (lane.pops_on_beat()) {
    settle(engine_.wheel.now());
    engine_.wheel.wake(id_, engine_.wheel.now());
  }
  lane.set_target(Port::kRamp, queue);
  if (lane.arrival(engine_.wheel.now()) != kNever) {
    engine_.wheel.wake(id_, lane.own_bit(), engine_.wheel.now());
  }
}

std::array<Lane*, 2> Router::listeners(Color color, Port from) const {
  const auto listener = [&](Color own, bool swapped) -> Lane* {
    Lane* lane = (configured_ & bit(number(own))) != 0 ? find(own) : nullptr;
    return lane != nullptr && (swaps_ && lane->swaps(from)) == swapped ? lane : nullptr;
  };
  Lane* own = listener(color, false);
  Lane* other = swaps_ ? listener(partner(color), true) : nullptr;
  return own != nullptr ? std::array{own, other} : std::array<Lane*, 2>{other, nullptr};
}

Lane* Router::find_next(Lane& lane, Port port) {
  const Router* router = beyond(port);
  if (router == nullptr) {
    engine_.fault(at_, fmt::format("color {} sends a wavelet {}, off the program rectangle",
                                   number(lane.color), name_of(port)));
  }
  if (engine_.barred_ports.has(port)) {
    if (engine_.runs_a_leg) {
      return nullptr;
    }
    engine_.fault(at_, fmt::format("color {} sends a wavelet {}, although every PE has promised to "
                                   "stay in its {}",
                                   number(lane.color), name_of(port),
                                   kAlongRow.has(port) ? "column" : "row"));
  }
  if (const Terrain& terrain = engine_.terrain; terrain.is_dead(at_, port)) {
    const Coord there = router->at();
    engine_.fault(
        at_, fmt::format("color {} is routed {} into the dead {} ({}, {})", number(lane.color),
                         name_of(port), terrain.tile_is_dead(there) ? "tile" : "link to", there.x,
                         there.y));
  }
  lane.set_target(port, router->listeners(lane.color, opposite(port))[0]);
  return lane.next(port);
}

// A change of route wakes the senders, so a refused wavelet needs no wake-up of its own.
Cycles Router::inspect_beyond(Lane& lane, unsigned index, Port port, Cycles now) {
  if (lane.next(port) == nullptr && find_next(lane, port) == nullptr) {
    return kNever;
  }
  return beyond(port)->inspect_room(lane.color, opposite(port), {id_, index}, now);
}

Cycles Router::inspect_room(Color color, Port from, Waiter sender, Cycles now) {
  Cycles room;
  for (Lane* lane : listeners(color, from)) {
    if (lane == nullptr) {
      continue;
    }
    if (lane->suspended || !lane->route.rx.has(from)) {
      return kNever;
    }
    if (Lane::Features* features = lane->features()) {
      if (features->opens_at > now) {
        return features->opens_at;
      }
      if (std::exchange(features->opens_at, {}) > 0_cycles) {
        refresh_admission(*lane);
      }
      if (lane->route.rx.several() &&
          ((features->entered_at == now && features->entered_from != from) ||
           lane->awaited_by_other(sender.actor))) {
        engine_.fault(at_, fmt::format("color {} arrives on two ports at once, one of them {}",
                                       number(lane->color), name_of(from)));
      }
    }
    room = std::max(room, lane->room(now, sender));
  }
  return room;
}

void Router::inspect_entry(Color color, Port from, Wavelet wavelet, Cycles now, Cycles arrival) {
  const auto [first, second] = listeners(color, from);
  if (second != nullptr) {
    engine_.trains.refer(wavelet.train(), 1);
    enter(*second, from, wavelet, now, arrival);
  }
  enter(*first, from, wavelet, now, arrival);
}

void Router::enter(Lane& lane, Port from, Wavelet wavelet, Cycles now, Cycles arrival) {
  Lane::Features* features = lane.features();
  const int position = features != nullptr ? features->config.switching.position : 0;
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
      engine_.check_disturbance(at_, lane.color);
      lane.suspended = true;
      lane.set_admission({}, lane.route.tx);
      teardowns_due_ = now + 1_cycles;
      teardowns_ |= bit(number(lane.color));
      engine_.wheel.wake(engine_.ids.pe(at_), bit(kMainThreadBit) | bit(kTeardownBit),
                         now + 1_cycles);
    }
  }

  if (ports.empty()) {
    engine_.trains.refer(wavelet.train(), -1);
  } else {
    lane.admit(engine_.wheel, wavelet.bound_for(ports), arrival);
  }
  if (features != nullptr && features->config.switching.position != position) {
    turn_switch(lane, now);
  }
}

// News of an opened port takes two cycles to reach the sender there, which is two links from the
// one that turned the switch.
void Router::turn_switch(Lane& lane, Cycles now) {
  const ColorConfig& config = lane.features()->config;
  lane.heed(config.switching);
  const Route route = config.switching.route(config.route);
  if (route == lane.route) {
    return;
  }
  const PortSet opened = route.rx - lane.route.rx;
  lane.route = route;
  for (const Port port : opened) {
    lane.features()->opens_at = now + 2_cycles;
    if (Router* sender = sender_at(port)) {
      engine_.wheel.wake(sender->id_, sender->all_lanes(), now + 2_cycles);
    }
  }
  refresh_admission(lane);
}

}  // namespace wafersim

#include <algorithm>

#include "models/fabric/router_step.hpp"

namespace wafersim {

Router::Router(const sc_core::sc_module_name& name, Engine& engine, Coord at, HostTraffic& host)
    : sc_module(name),
      engine_(engine),
      host_(host),
      from_west_edge_(engine.terrain.eastward(at.x)),
      id_(engine.ids.router(at)),
      at_(at) {
  for (std::size_t port = 0; port < kPorts; ++port) {
    latencies_[port] =
        static_cast<std::uint16_t>(engine.terrain.latency(at, static_cast<Port>(port)).count());
  }
}

Router* Router::beyond(Port port) {
  return engine_.ids.core.contains(neighbor(at_, port)) ? &next_router(port) : nullptr;
}

[[gnu::always_inline]] inline Cycles Router::room_beyond(Lane& lane, unsigned index, Port port,
                                                         Cycles now) {
  Queue* target = lane.target(port);
  if (engine_.glides) {
    stalled_ |= bit(index);
  }
  if (target != nullptr && target->open_to().has(opposite(port))) [[likely]] {
    return target->room(now, {id_, index});
  }
  return port == Port::kRamp ? kNever : inspect_beyond(lane, index, port, now);
}

[[gnu::always_inline]] inline void Router::send(Lane& lane, Port port, Cycles now) {
  Wheel& wheel = engine_.wheel;
  const Wavelet wavelet = lane.front();
  if (wavelet.ports().several()) {
    lane.front() = wavelet.bound_for(wavelet.ports() - PortSet{port});
    engine_.trains.refer(wavelet.train(), 1);
  } else {
    lane.pop(wheel, now);
  }
  if (lane.meter() != nullptr) [[unlikely]] {
    observe(lane, port, wavelet, now);
  }
  if (Queue& target = *lane.target(port); target.open_to().has(opposite(port))) [[likely]] {
    deliver<Beats::kPossible>(engine_, wheel, target, port, wavelet, now);
  } else {
    send_to_be_inspected(lane, port, wavelet, now);
  }
}

void Router::send_to_be_inspected(const Lane& lane, Port port, Wavelet wavelet, Cycles now) {
  engine_.wavelet_hops += is_link(port) ? 1 : 0;
  next_router(port).inspect_entry(lane.color, opposite(port), wavelet, now, now + latency(port));
}

// For a wavelet that is `ready` to go where the way is unknown, or has to be inspected. That is
// never done ahead of time. Returns when to look again, which is now if it has gone.
Cycles Router::flow_with_care(Lane& lane, unsigned index, Port port, Cycles ready) {
  const Cycles now = engine_.wheel.now();
  if (is_link(port)) {
    if (flowing_ports_.has(port) && arbiters_[number(port)].last_winner() != index) {
      engine_.check_flow(at_, lane.color);
    }
    flowing_ports_.add(port);
    arbiters_[number(port)].set_winner(index);
  }
  const Cycles room = ready > now ? ready : std::max(now, room_beyond(lane, index, port, now));
  if (room == now) {
    send_to_be_inspected(lane, port, lane.front(), now);
  }
  return room;
}

[[gnu::always_inline]] inline void Router::collect(Requests& requests, Bits lanes, Cycles now) {
  for (const unsigned index : EachBit{lanes}) {
    Lane& lane = lanes_[index];
    Cycles next_look = lane.arrival(now);
    bool requests_a_port = false;
    if (next_look <= now) {
      next_look = kNever;
      const Wavelet front = lane.front();
      for (const Port port : front.ports()) {
        if (const Cycles room = room_beyond(lane, index, port, now); room > now) {
          next_look = std::min(next_look, room);
          continue;
        }
        requests.lanes[number(port)] |= bit(index);
        requests.ports.add(port);
        // It may be able to join the lease of a neighbor on its way.
        if (front.train() != kNoTrain && (lane.has_beats() || lane.target(port)->has_beats())) {
          requests.trains |= bit(index);
        }
        requests_a_port = true;
      }
    }
    requests.next_look = std::min(requests.next_look, next_look);
    awake() &= next_look == kNever && !requests_a_port ? ~bit(index) : ~Bits{0};
  }
}

void Router::release(Requests& requests, unsigned index, Cycles now) {
  end_lease(index, now);
  collect(requests, bit(index), now);
}

// Words of one color go up the ramp in the order in which they were computed.
[[gnu::always_inline]] inline Bits Router::without_younger_twins(Bits lanes) const {
  for (const unsigned index : EachBit{lanes & twins_}) {
    const Lane& lane = lanes_[index];
    for (const unsigned other : EachBit{lanes & twins_}) {
      if (lanes_[other].color == lane.color &&
          lanes_[other].head().arrival() < lane.head().arrival()) {
        lanes &= ~bit(index);
      }
    }
  }
  return lanes;
}

[[gnu::always_inline]] inline void Router::grant(Requests& requests, Cycles now,
                                                 bool host_goes_first) {
  if (host_goes_first && requests.ports.has(Port::kEast) && host_may_pass(now) &&
      host_.crosses(host_slot(now), at_.x)) {
    requests.ports.remove(Port::kEast);
    requests.next_look = now;
  }
  Bits winners = 0;
  for (const Port port : requests.ports) {
    const Bits contenders = requests.lanes[number(port)];
    const Bits chosen = contested_ports().has(port) ? bit(arbiters_[number(port)].pick(contenders))
                                                    : without_younger_twins(contenders);
    for (const unsigned index : EachBit{chosen}) {
      send(lanes_[index], port, now);
    }
    requests.next_look = contenders != chosen ? now : requests.next_look;
    winners |= chosen;
    engine_.note_movement(now);
  }
  for (const unsigned index : EachBit{winners}) {
    const Cycles arrival = lanes_[index].arrival(now);
    awake() &= arrival == kNever ? ~bit(index) : ~Bits{0};
    requests.next_look = std::min(requests.next_look, arrival);
  }
}

// Whether each of `lanes` can go its own way, with no lease or pipe to think of.
[[gnu::always_inline]] inline bool Router::are_unrivalled(Bits lanes, Cycles now) const {
  if ((leased_ | twins_) != 0 || host_may_pass(now) || !engine_.shortcuts) {
    return false;
  }
  const PortSet contested = contested_ports();
  PortSet taken = piped_ports_;
  for (const unsigned index : EachBit{lanes}) {
    const Lane& lane = lanes_[index];
    if (!(lane.ports() & taken).empty() || lane.has_beats() ||
        (lane.head().full() && lane.head().wavelet.train() != kNoTrain)) {
      return false;
    }
    taken = taken | (lane.ports() & contested);
  }
  return true;
}

// Returns when to look at the lane again.
[[gnu::always_inline]] inline Cycles Router::serve_alone(unsigned index, Cycles now) {
  Lane& lane = lanes_[index];
  Cycles next_look = lane.head().arrival();
  if (next_look <= now) {
    next_look = kNever;
    bool has_left = true;
    for (const Port port : lane.front().ports()) {
      if (const Cycles room = room_beyond(lane, index, port, now); room > now) {
        next_look = std::min(next_look, room);
        has_left = false;
      } else {
        arbiters_[number(port)].set_winner(index);
        send(lane, port, now);
        engine_.note_movement(now);
      }
    }
    next_look = has_left ? lane.head().arrival() : next_look;
  }
  awake() &= next_look >= kNever ? ~bit(index) : ~Bits{0};
  return next_look;
}

Cycles Router::step_in_full(Cycles now) {
  heed_route_changes();
  return serve_lanes(awake() &= all_lanes(), now);
}

Cycles Router::serve_lanes(Bits lanes, Cycles now) {
  if (!are_unrivalled(lanes, now)) {
    return arbitrate(lanes, now);
  }
  next_review_ = full_steps_from_ = kNever;
  Cycles next_look = kNever;
  for (const unsigned index : EachBit{lanes}) {
    next_look = std::min(next_look, serve_alone(index, now));
  }
  return next_look;
}

// The general case: `lanes` say what they could do, and then each port picks one of them.
Cycles Router::arbitrate(Bits lanes, Cycles now) {
  if (!piped_ports_.empty()) {
    lanes |= lift_wanted_pipes(now);
  }
  Cycles next_look = kNever;
  bool moved = true;
  for (int round = 0; moved && round < engine_.config.fabric.link_width; ++round) {
    Requests requests;
    collect(requests, lanes & ~leased_, now);
    next_review_ = kNever;
    if (leased_ != 0) {
      review_leases(requests, now);
    }
    if (requests.trains != 0) {
      start_leases(requests, now);
    }
    moved = !requests.ports.empty();
    grant(requests, now, round == 0);
    next_look = requests.next_look;
  }
  full_steps_from_ = (leased_ & ~simple_) != 0 ? now : next_review_;
  return std::min(next_look, next_review_);
}

void Router::observe(Lane& lane, Port port, Wavelet wavelet, Cycles now) {
  lane.meter()->leave(port, {now, {}}, 1);
  if (engine_.instruments->traces_wavelets(at_)) {
    engine_.instruments->record(WaveletEvent{at_, port, lane.color, wavelet.is_control(),
                                             engine_.trains.word(wavelet), now});
  }
}

void Router::report(Statistics& statistics, Cycles end) {
  for (Lane* lane : lanes()) {
    LaneMeter* meter = lane->meter();
    if (meter == nullptr) {
      continue;
    }
    for (int i = 0; i < lane->size(end); ++i) {
      const Slot& slot = lane->slot(i);
      meter->stop_waiting(slot.wavelet.ports(), std::max(slot.arrival(), end));
    }
    for (const Port port : kRoutePorts) {
      const LinkUse use{at_, port, lane->color, meter->wavelets(port), meter->stalls(port)};
      if (use.wavelets > 0 || use.stalls > 0_cycles) {
        statistics.links.push_back(use);
      }
    }
  }
}

}  // namespace wafersim

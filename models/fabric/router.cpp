#include "models/fabric/router.hpp"

#include <algorithm>

namespace wafersim {

Router::Router(const sc_core::sc_module_name& name, Engine& engine, Coord at, HostTraffic& host)
    : sc_module(name),
      engine_(engine),
      host_(host),
      lanes_(&engine.arena),
      inbox_{.actor = engine.ids.router(at)},
      from_west_edge_(engine.terrain.eastward(at.x)),
      at_(at) {
  for (std::size_t port = 0; port < kPorts; ++port) {
    latencies_[port] =
        static_cast<std::uint16_t>(engine.terrain.latency(at, static_cast<Port>(port)).count());
  }
}

Router* Router::beyond(Port port) {
  const Size core = engine_.ids.core;
  const Coord there = neighbor(at_, port);
  return core.contains(there) ? this - core.index(at_) + core.index(there) : nullptr;
}

[[gnu::always_inline]] inline Cycles Router::room_beyond(Lane& lane, unsigned index, Port port,
                                                         Cycles now) {
  Queue* target = lane.ramp;
  if (port != Port::kRamp) {
    Lane* next = lane.next_by(port);
    if (next == nullptr || !next->open_to.has(opposite(port))) [[unlikely]] {
      return inspect_beyond(lane, index, port, now);
    }
    target = &next->queue;
  }
  return target != nullptr ? target->room(now, {&inbox_, index}) : kNever;
}

[[gnu::always_inline]] inline void Router::send(Lane& lane, Port port, Cycles now) {
  Wheel& wheel = engine_.wheel;
  Wavelet& front = lane.queue.front();
  const Wavelet wavelet = front;
  if (wavelet.ports().several()) [[unlikely]] {
    front = wavelet.bound_for(wavelet.ports() - PortSet{port});
    engine_.trains.refer(wavelet.train(), 1);
  } else {
    lane.queue.pop(wheel, now);
  }
  if (lane.meter != nullptr) [[unlikely]] {
    observe(lane, port, wavelet, now);
  }

  const Cycles arrival = now + latency(port);
  if (port == Port::kRamp) {
    lane.ramp->push(wheel, wavelet.bound_for({}), arrival);
    return;
  }
  engine_.wavelet_hops += is_link(port) ? 1 : 0;
  Lane& next = *lane.next_by(port);
  if (next.open_to.has(opposite(port)) && wavelet.is_plain()) [[likely]] {
    next.admit(wheel, wavelet.bound_for(next.route.tx), arrival);
    next.prefetch_beyond();
  } else {
    beyond(port)->inspect_entry(lane.color, opposite(port), wavelet, arrival);
  }
}

inline bool Router::host_takes_link(Cycles now) const {
  return host_slot(now) <= host_.last_slot && host_.crosses(host_slot(now), at_.x);
}

// With one lane awake and one way to go there is nothing to choose. Returns false if that is not
// so.
inline bool Router::step_lone_lane(unsigned index, Cycles now) {
  Lane& lane = *lanes_[index];
  Cycles next_look = lane.queue.arrival(now);
  if (next_look <= now) {
    const Wavelet front = lane.queue.front();
    const Port port = *front.ports().begin();
    if (front.ports().several() || front.train() != TrainId::kNone ||
        host_slot(now) <= host_.last_slot) {
      return false;
    }
    next_look = room_beyond(lane, index, port, now);
    if (next_look <= now) {
      arbiters_[number(port)].set_winner(index);
      send(lane, port, now);
      engine_.note_movement(now);
      next_look = std::max(lane.queue.arrival(now), now + 1_cycles);
    }
  }
  if (next_look == kNever) {
    inbox_.awake &= ~bit(index);
  } else {
    engine_.wheel.wake(id(), next_look);
  }
  return true;
}

void Router::step() {
  const Cycles now = engine_.wheel.now();
  if (routes_changed_) [[unlikely]] {
    forget_routes(now);
  }
  const Bits awake = inbox_.awake;
  const bool lone =
      leased_ == 0 && std::has_single_bit(awake) && engine_.config.fabric.link_width == 1;
  if (!lone || !step_lone_lane(*EachBit{awake}, now)) {
    arbitrate(now);
  }
}

[[gnu::always_inline]] inline void Router::collect(Requests& requests, Bits lanes, Cycles now) {
  for (const unsigned index : EachBit{lanes}) {
    Lane& lane = *lanes_[index];
    Cycles next_look = lane.queue.arrival(now);
    bool requests_a_port = false;
    if (next_look <= now) {
      next_look = kNever;
      const Wavelet front = lane.queue.front();
      for (const Port port : front.ports()) {
        if (const Cycles room = room_beyond(lane, index, port, now); room > now) {
          next_look = std::min(next_look, room);
          continue;
        }
        requests.lanes[number(port)] |= bit(index);
        requests.ports.add(port);
        requests.trains |= front.train() != TrainId::kNone ? bit(index) : 0;
        requests_a_port = true;
      }
    }
    requests.next_look = std::min(requests.next_look, next_look);
    inbox_.awake &= next_look == kNever && !requests_a_port ? ~bit(index) : ~Bits{0};
  }
}

void Router::release(Requests& requests, unsigned index, Cycles now) {
  end_lease(index, now);
  collect(requests, bit(index), now);
}

inline void Router::grant(Requests& requests, Cycles now, bool host_goes_first) {
  if (host_goes_first && requests.ports.has(Port::kEast) && host_takes_link(now)) {
    requests.ports.remove(Port::kEast);
    requests.next_look = now;
  }
  for (const Port port : requests.ports) {
    const Bits contenders = requests.lanes[number(port)];
    const unsigned winner = arbiters_[number(port)].pick(contenders);
    Lane& lane = *lanes_[winner];
    send(lane, port, now);
    const Cycles arrival = lane.queue.arrival(now);
    inbox_.awake &= arrival == kNever ? ~bit(winner) : ~Bits{0};
    requests.next_look = std::min(requests.next_look, contenders != bit(winner) ? now : arrival);
    engine_.note_movement(now);
  }
}

void Router::arbitrate(Cycles now) {
  Cycles next_look = kNever;
  bool moved = true;
  for (int round = 0; moved && round < engine_.config.fabric.link_width; ++round) {
    Requests requests;
    collect(requests, inbox_.awake & ~leased_, now);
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
  engine_.wheel.wake(id(), std::max(next_look, now + 1_cycles));
}

void Router::observe(Lane& lane, Port port, Wavelet wavelet, Cycles now) {
  lane.meter->leave(port, {now, {}}, 1);
  if (engine_.instruments->traces(at_)) {
    engine_.instruments->record(WaveletEvent{at_, port, lane.color, wavelet.is_control(),
                                             engine_.trains.word(wavelet), now});
  }
}

void Router::report(Statistics& statistics, Cycles end) {
  for (Lane* lane : lanes_) {
    if (lane->meter == nullptr) {
      continue;
    }
    for (int i = 0; i < lane->queue.size(end); ++i) {
      const Slot& slot = lane->queue.slot(i);
      lane->meter->stop_waiting(slot.wavelet.ports(), std::max(slot.time, end));
    }
    for (const Port port : kRoutePorts) {
      const LinkUse use{at_, port, lane->color, lane->meter->wavelets(port),
                        lane->meter->stalls(port)};
      if (use.wavelets > 0 || use.stalls > 0_cycles) {
        statistics.links.push_back(use);
      }
    }
  }
}

}  // namespace wafersim

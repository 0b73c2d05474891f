#include "models/fabric/router.hpp"

#include <algorithm>

namespace wafersim {
namespace {

// In place of an empty optional, which the compiler would keep in memory.
constexpr Cycles kUnusual{-1};

}  // namespace

Router::Router(const sc_core::sc_module_name& name, Engine& engine, Coord at, HostTraffic& host)
    : sc_module(name),
      engine_(engine),
      host_(host),
      lanes_(&engine.arena),
      inbox_{.actor = engine.ids.router(at)},
      from_west_edge_(engine.terrain.eastward(at.x)),
      at_(at),
      simple_(engine.config.fabric.link_width == 1 && !engine.instruments) {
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
  } else {
    beyond(port)->inspect_entry(lane.color, opposite(port), wavelet, arrival);
  }
}

inline bool Router::host_takes_link(Cycles now) const {
  return host_slot(now) <= host_.last_slot && host_.crosses(host_slot(now), at_.x);
}

// The common move: a data wavelet that has one way to go, no rival for it, and room there. Returns
// when to look at the lane again, or kUnusual if it needs the full treatment.
[[gnu::always_inline]] inline Cycles Router::forward(unsigned index, PortSet contested,
                                                     Cycles now) {
  Lane& lane = *lanes_[index];
  if (lane.queue.has_beats() || lane.queue.empty()) {
    return kUnusual;
  }
  const auto [arrival, wavelet] = lane.queue.head();
  if (arrival > now) {
    return arrival;
  }
  if (wavelet.ports().several() || !(wavelet.ports() & contested).empty() || !wavelet.is_plain()) {
    return kUnusual;
  }
  const Port port = *wavelet.ports().begin();
  Queue* target = lane.ramp;
  PortSet onward;
  if (port != Port::kRamp) {
    Lane* next = lane.next_by(port);
    if (next == nullptr || !next->open_to.has(opposite(port))) {
      return kUnusual;
    }
    target = &next->queue;
    onward = next->route.tx;
    if (shares_ports_ && target->empty()) {
      next->prefetch_beyond();
    }
  }
  if (target == nullptr || target->has_beats() || !target->has_room(now)) {
    return kUnusual;
  }

  lane.queue.pass(engine_.wheel, now, *target, wavelet.bound_for(onward), now + latency(port));
  arbiters_[number(port)].set_winner(index);
  engine_.wavelet_hops += is_link(port) ? 1 : 0;
  engine_.note_movement(now);
  if (lane.queue.empty()) {
    inbox_.awake &= ~bit(index);
    return kNever;
  }
  return lane.queue.head().time;
}

// The ports that more than one lane, or the host, may want in this cycle.
inline PortSet Router::contested_ports(Bits lanes, Cycles now) {
  PortSet contested = host_slot(now) <= host_.last_slot ? PortSet{Port::kEast} : PortSet{};
  if ((lanes & (lanes - 1)) == 0 || !shares_ports_) {
    return contested;
  }
  PortSet wanted;
  for (const unsigned index : EachBit{lanes}) {
    Queue& queue = lanes_[index]->queue;
    const PortSet ports = queue.arrival(now) <= now ? queue.front().ports() : PortSet{};
    contested = contested | (wanted & ports);
    wanted = wanted | ports;
  }
  return contested;
}

void Router::step() {
  const Cycles now = engine_.wheel.now();
  if (routes_changed_) [[unlikely]] {
    forget_routes(now);
  }
  Bits rest = inbox_.awake;
  Cycles next_look = kNever;
  if (leased_ == 0 && simple_) {
    const PortSet contested = contested_ports(rest, now);
    for (const unsigned index : EachBit{rest}) {
      if (const Cycles when = forward(index, contested, now); when != kUnusual) {
        next_look = std::min(next_look, when);
        rest &= ~bit(index);
      }
    }
  }
  if ((rest | leased_) != 0) {
    next_look = std::min(next_look, arbitrate(rest, now));
  }
  engine_.wheel.wake(id(), std::max(next_look, now + 1_cycles));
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
        requests.trains |= front.train() != kNoTrain && lane.has_beat_beside(port) ? bit(index) : 0;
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

Cycles Router::arbitrate(Bits lanes, Cycles now) {
  Cycles next_look = kNever;
  bool moved = true;
  for (int round = 0; moved && round < engine_.config.fabric.link_width; ++round) {
    Requests requests;
    collect(requests, lanes & ~leased_, now);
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
  return next_look;
}

void Router::observe(Lane& lane, Port port, Wavelet wavelet, Cycles now) {
  lane.meter->leave(port, {now, {}}, 1);
  if (engine_.instruments->traces_wavelets(at_)) {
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

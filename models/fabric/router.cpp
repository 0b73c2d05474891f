#include "models/fabric/router.hpp"

#include <algorithm>

namespace wafersim {

Router::Router(const sc_core::sc_module_name& name, Engine& engine, Coord at, HostTraffic& host)
    : sc_module(name),
      engine_(engine),
      host_(host),
      lanes_(&engine.arena),
      at_(at),
      id_(engine.ids.router(at)) {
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

void Router::step() {
  const Cycles now = engine_.wheel.now();
  Cycles next_look = kNever;
  for (int round = 0; round < engine_.config.fabric.link_width; ++round) {
    Requests requests;
    collect(requests, occupied_ & ~leased_, now);
    if (leased_ != 0) {
      review_leases(requests, now);
    }
    if (requests.trains != 0) {
      start_leases(requests, now);
    }
    const bool idle = requests.ports.empty();
    if (!idle) {
      grant(requests, now, round == 0);
    }
    next_look = requests.next_look;
    if (idle) {
      break;
    }
  }
  engine_.wheel.wake(id(), std::max(next_look, now + 1_cycles));
}

inline Cycles Router::room_beyond(Lane& lane, Port port, Cycles now) {
  if (port == Port::kRamp) {
    return lane.ramp != nullptr ? lane.ramp->room(now, id()) : kNever;
  }
  Lane* next = lane.next_by(port) != nullptr ? lane.next_by(port) : find_next(lane, port);
  // A change of route wakes the neighbors, so a refused wavelet needs no wake-up of its own.
  if (next == nullptr || next->suspended || !next->route.rx.has(opposite(port))) {
    return kNever;
  }
  if (next->inspects) [[unlikely]] {
    return beyond(port)->inspect_room(lane.color, opposite(port), id(), now);
  }
  return next->queue.room(now, id());
}

void Router::collect(Requests& requests, Bits lanes, Cycles now) {
  for (const unsigned index : EachBit{lanes}) {
    Lane& lane = *lanes_[index];
    if (const Cycles arrival = lane.queue.arrival(now); arrival > now) {
      requests.next_look = std::min(requests.next_look, arrival);
      continue;
    }
    const Wavelet front = lane.queue.front();
    for (const Port port : front.ports()) {
      if (const Cycles room = room_beyond(lane, port, now); room > now) {
        requests.next_look = std::min(requests.next_look, room);
        continue;
      }
      requests.lanes[number(port)] |= bit(index);
      requests.ports.add(port);
      requests.trains |= front.train() != TrainId::kNone ? bit(index) : 0;
    }
  }
}

inline void Router::send(Lane& lane, Port port, Cycles now) {
  Wavelet& front = lane.queue.front();
  const Wavelet wavelet = front;
  const PortSet others = wavelet.ports() - PortSet{port};
  if (others.empty()) {
    lane.queue.pop(engine_.wheel, now);
  } else {
    front = wavelet.bound_for(others);
    engine_.trains.refer(wavelet.train(), 1);
  }

  if (lane.meter != nullptr) [[unlikely]] {
    observe(lane, port, wavelet, now);
  }
  const Cycles arrival = now + latency(port);
  if (port == Port::kRamp) {
    lane.ramp->push(engine_.wheel, wavelet.bound_for({}), arrival);
    return;
  }
  engine_.wavelet_hops += is_link(port) ? 1 : 0;
  Lane& next = *lane.next_by(port);
  if (next.inspects || wavelet.is_control() || wavelet.advances_switch()) [[unlikely]] {
    beyond(port)->inspect_entry(lane.color, opposite(port), wavelet, arrival);
  } else {
    next.admit(engine_.wheel, wavelet.bound_for(next.route.tx), arrival);
  }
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

void Router::grant(Requests& requests, Cycles now, bool host_goes_first) {
  if (host_goes_first && requests.ports.has(Port::kEast) && host_slot(now) <= host_.last_slot &&
      host_.crosses(host_slot(now), at_.x)) {
    requests.ports.remove(Port::kEast);
    requests.next_look = now;
  }
  for (const Port port : requests.ports) {
    const Bits contenders = requests.lanes[number(port)];
    const unsigned winner = arbiters_[number(port)].pick(contenders);
    Lane& lane = *lanes_[winner];
    send(lane, port, now);
    requests.next_look =
        std::min(requests.next_look, contenders != bit(winner) ? now : lane.queue.arrival(now));
    engine_.note_movement(now);
  }
}

}  // namespace wafersim

// While each link carries one color and only switches change routes, a wavelet has no rival. When
// it leaves a router then follows from its arrival, the wavelet before it and the room beyond. So a
// lane moves every wavelet for which those are known, however far ahead that is.
#pragma once

#include <algorithm>

#include "models/fabric/router_step.hpp"

namespace wafersim {

constexpr bool tears_down(Wavelet wavelet) {
  return wavelet.is_control() &&
         ControlWord{wavelet.payload()}.command(0).opcode == Opcode::kTeardown;
}

// Returns when to look again.
[[gnu::always_inline]] inline Cycles Router::flow_lane(const Turn& turn, Waker auto& waker,
                                                       unsigned index) {
  Engine& engine = turn.engine;
  Lane& lane = lanes_[index];
  if (!lane.head().full()) {
    return kNever;
  }
  Cycles& last_sent = lane.last_sent();
  Cycles free = later_of(last_sent + 1_cycles, turn.now);

  // Most wavelets go on to one lane that is open to them, down the ramp, or both.
  const Port port = lane.usual_port();
  Lane* const next = port != Port::kRamp ? lane.next(port) : nullptr;
  Queue* const ramp = lane.target(Port::kRamp);
  const PortSet usual =
      (next != nullptr && next->open_to().has(opposite(port)) ? PortSet{port} : PortSet{}) |
      (ramp != nullptr ? PortSet{Port::kRamp} : PortSet{});
  const PortSet onward = next != nullptr ? next->onward() : PortSet{};
  const Cycles hop = latency(port);
  const Cycles until = engine.flows_until;
  std::int64_t hops = 0;
  while (lane.head().full() && !lane.partly_sent) {
    const Wavelet wavelet = lane.front();
    const PortSet ports = wavelet.ports();
    if (!(ports - usual).empty()) [[unlikely]] {
      break;
    }
    Cycles when = later_of(free, lane.head().arrival());
    const bool goes_on = ports != PortSet{Port::kRamp};
    const Cycles onward_at = goes_on ? later_of(when, next->tail().credit()) : when;
    const Cycles down_at = ports.has(Port::kRamp) ? later_of(when, ramp->tail().credit()) : when;
    when = later_of(onward_at, down_at);
    if (when >= until) [[unlikely]] {
      break;
    }
    if (goes_on) {
      PortSet beyond = onward;
      if (!wavelet.is_plain()) {
        beyond.remove(Port::kRamp);
        if (!next->ignores(wavelet) || beyond.empty()) [[unlikely]] {
          break;
        }
      }
      next->push<Beats::kNone>(waker, wavelet.bound_for(beyond), onward_at + hop);
      ++hops;
    }
    if (ports.has(Port::kRamp)) {
      ramp->push<Beats::kNone>(waker, wavelet.bound_for({}), down_at + latency(Port::kRamp));
    }
    lane.pop<Beats::kNone>(waker, when);
    last_sent = when;
    free = when + 1_cycles;
  }
  engine.wavelet_hops += is_link(port) ? hops : 0;
  const Cycles next_look = lane.head().full() ? flow_in_full(turn, waker, index) : kNever;
  engine.note_movement(last_sent);
  return next_look;
}

[[gnu::noinline]] Cycles Router::flow_in_full(const Turn& turn, Waker auto& waker, unsigned index) {
  Lane& lane = lanes_[index];
  Cycles& last_sent = lane.last_sent();
  Cycles next_look = kNever;
  while (lane.head().full()) {
    const Wavelet wavelet = lane.front();
    const Cycles ready = std::max(
        {turn.now, lane.head().arrival(), lane.partly_sent ? turn.now : last_sent + 1_cycles});
    PortSet left;
    for (const Port port : wavelet.ports()) {
      Queue* const target = lane.target(port);
      Cycles when;
      if (target != nullptr && target->open_to().has(opposite(port)) &&
          (port == Port::kRamp || !tears_down(wavelet))) [[likely]] {
        when = std::max(ready, target->room<Beats::kNone>(turn.now, {id_, index}));
        if (when >= turn.engine.flows_until) {
          left.add(port);
          next_look = std::min(next_look, when);
          continue;
        }
        deliver<Beats::kNone>(turn.engine, waker, *target, port, wavelet, when);
      } else if (when = flow_with_care(lane, index, port, ready); when > turn.now) {
        left.add(port);
        next_look = std::min(next_look, when);
        continue;
      }
      last_sent = std::max(last_sent, when);
    }
    if (left == wavelet.ports()) {
      break;
    }
    lane.partly_sent = !left.empty();
    if (lane.partly_sent) {
      lane.replace_front(wavelet.bound_for(left), ready);
      break;
    }
    lane.pop<Beats::kNone>(waker, last_sent);
  }
  return next_look;
}

[[gnu::always_inline]] inline Cycles Router::flow(const Turn& turn, Waker auto& waker) {
  // It has yet to hear of that.
  if (!changed_ports_.empty()) [[unlikely]] {
    return turn.now + 1_cycles;
  }
  Cycles next_look = kNever;
  for (const unsigned index : EachBit{std::exchange(turn.awake, 0) & all_lanes()}) {
    if (const Cycles when = flow_lane(turn, waker, index); when < kNever) [[unlikely]] {
      turn.awake |= bit(index);
      next_look = std::min(next_look, when);
    }
  }
  return next_look;
}

[[gnu::always_inline]] inline void Router::prefetch_flow(Reach reach, Bits lanes) const {
  if (reach == Reach::kItself) {
    prefetch(&lanes_);
  } else if (const unsigned index = *EachBit{lanes}; index >= lanes_.size()) {
    return;
  } else if (reach == Reach::kOnePointer) {
    prefetch(&lanes_.items()[index]);
  } else if (reach == Reach::kTwoPointers) {
    prefetch(&lanes_[index]);
  } else {
    lanes_[index].prefetch_flow();
  }
}

}  // namespace wafersim

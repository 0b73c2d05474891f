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

// Most wavelets go on to one lane that is open to them, down the ramp, or both. This moves those
// at the front.
[[gnu::always_inline]] inline void Router::flow_plainly(const Turn& turn, Waker auto& waker,
                                                        Lane& lane) {
  const Port port = lane.usual_port();
  Lane* const next = port != Port::kRamp ? lane.next(port) : nullptr;
  Queue* const ramp = lane.target(Port::kRamp);
  const bool is_open = next != nullptr && next->open_to().has(opposite(port));
  const PortSet usual =
      (is_open ? PortSet{port} : PortSet{}) | (ramp != nullptr ? PortSet{Port::kRamp} : PortSet{});
  const Cycles hop = latency(port);
  const Cycles until = turn.engine.flows_until;
  Cycles& last_sent = lane.last_sent();
  Cycles free = later_of(last_sent + 1_cycles, turn.now);
  std::int64_t hops = 0;
  while (lane.head().full() && (lane.front().ports() - usual).empty()) {
    const Wavelet wavelet = lane.front();
    const bool goes_on = wavelet.ports() != PortSet{Port::kRamp};
    const bool goes_down = wavelet.ports().has(Port::kRamp);
    const Cycles ready = later_of(free, lane.head().arrival());
    const Cycles on_at = goes_on ? later_of(ready, next->tail().credit()) : ready;
    const Cycles down_at = goes_down ? later_of(ready, ramp->tail().credit()) : ready;
    const Cycles gone = later_of(on_at, down_at);
    if (gone >= until) [[unlikely]] {
      break;
    }
    if (goes_on) {
      const PortSet beyond = next->ports_for(wavelet);
      if (beyond.empty()) [[unlikely]] {
        break;
      }
      next->push<Beats::kNone>(waker, wavelet.bound_for(beyond), on_at + hop);
      ++hops;
    }
    if (goes_down) {
      ramp->push<Beats::kNone>(waker, wavelet.bound_for({}), down_at + latency(Port::kRamp));
    }
    lane.pop<Beats::kNone>(waker, gone);
    last_sent = gone;
    free = gone + 1_cycles;
  }
  turn.engine.wavelet_hops += is_link(port) ? hops : 0;
}

// Returns when to look again.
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
  // It hears of a change of route only when the wheel wakes it.
  if (!changed_ports_.empty()) [[unlikely]] {
    return turn.now + 1_cycles;
  }
  Cycles next_look = kNever;
  for (const unsigned index : EachBit{std::exchange(turn.awake, 0) & all_lanes()}) {
    Lane& lane = lanes_[index];
    if (!lane.head().full()) {
      continue;
    }
    if (!lane.partly_sent) {
      flow_plainly(turn, waker, lane);
    }
    if (const Cycles when = lane.head().full() ? flow_in_full(turn, waker, index) : kNever;
        when < kNever) [[unlikely]] {
      turn.awake |= bit(index);
      next_look = std::min(next_look, when);
    }
    turn.engine.note_movement(lane.last_sent());
  }
  return next_look;
}

[[gnu::always_inline]] inline void Router::prefetch_flow(Reach reach, Bits lanes) const {
  if (reach == Reach::kItself) {
    prefetch(&lanes_);
  } else if (const unsigned index = *EachBit{lanes}; index >= lanes_.size()) {
    return;
  } else if (reach == Reach::kOnePointer) {
    prefetch(static_cast<const void*>(&lanes_.items()[index]));
  } else if (reach == Reach::kTwoPointers) {
    prefetch(&lanes_[index]);
  } else {
    lanes_[index].prefetch_flow();
  }
}

}  // namespace wafersim

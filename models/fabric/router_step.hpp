// A router's step in the common case, which the wafer's loop takes in whole.
#pragma once

#include <algorithm>

#include "models/fabric/router.hpp"

namespace wafersim {

// Puts a wavelet into a queue that has room, and is open to it.
template <Beats With>
[[gnu::always_inline]] inline void Router::deliver(Engine& engine, Waker auto& waker, Queue& target,
                                                   Port port, Wavelet wavelet, Cycles now) {
  const Cycles arrival = now + latency(port);
  if (port == Port::kRamp) {
    target.push<With>(waker, wavelet.bound_for({}), arrival);
    return;
  }
  engine.wavelet_hops += is_link(port) ? 1 : 0;
  auto& next = static_cast<Lane&>(target);
  if (const PortSet onward = next.ports_for(wavelet); !onward.empty()) {
    next.admit<With>(waker, wavelet.bound_for(onward), arrival);
  } else {
    next_router(port).enter(next, opposite(port), wavelet, now, arrival);
  }
}

// The common move: a data wavelet of a simple lane, into a queue that takes it as it is.
[[gnu::always_inline]] inline Router::Attempt Router::forward(const Turn& turn, Lane& lane,
                                                              unsigned index, Cycles& next_look) {
  const auto& [engine, awake, now] = turn;
  Queue* const target = lane.usual_target();
  const Port port = lane.usual_port();
  if (target == nullptr || lane.has_beats() || !target->steps_in_from(opposite(port)))
      [[unlikely]] {
    return Attempt::kUnusual;
  }
  const Cycles arrival = lane.head().arrival();
  const Cycles credit = target->tail().credit();
  if (arrival > now || credit > now) [[unlikely]] {
    const Cycles ready = arrival > now ? arrival : credit;
    if (ready > kNever) {
      if (!target->has_ring()) {
        return Attempt::kUnusual;
      }
      awake &= ~bit(index);
      if (arrival <= now) {
        target->await_room({id_, index});
        if (engine.glides) {
          stalled_ |= bit(index);
        }
      }
    }
    next_look = std::min(next_look, ready);
    return Attempt::kWaits;
  }
  const Wavelet wavelet = lane.head().wavelet;
  if (!wavelet.is_plain() &&
      (port == Port::kRamp || static_cast<Lane*>(target)->ports_for(wavelet) != target->onward()))
      [[unlikely]] {
    return Attempt::kUnusual;
  }

  engine.note_movement(now);
  if (engine.glides) {
    send_gliding(lane, now);
  } else {
    arbiters_[number(port)].set_winner(index);
    engine.wavelet_hops += is_link(port) ? 1 : 0;
    target->push<Beats::kNone>(engine.wheel, wavelet.bound_for(target->onward()),
                               now + latency(port));
    lane.pop<Beats::kNone>(engine.wheel, now);
  }
  const Cycles following = lane.head().arrival();
  awake &= ~(static_cast<Bits>(following > kNever) << index);
  next_look = std::min(next_look, following);
  return Attempt::kMoved;
}

[[gnu::always_inline]] inline void Router::prefetch_first_move(Bits lanes) const {
  if ((lanes & simple_) != 0) {
    const Lane& lane = lanes_[*EachBit{lanes & simple_}];
    prefetch(&lane.head());
    if (const Queue* target = lane.usual_target()) {
      prefetch(&target->tail());
    }
  }
}

// Simple lanes ask for their port in turn, and the first that can move takes it.
[[gnu::always_inline]] inline Cycles Router::step(const Turn& turn) {
  const auto& [engine, awake, now] = turn;
  Bits rest = awake;
  if ((rest & ~simple_) != 0 || full_steps_from_ <= now || host_may_pass(now)) [[unlikely]] {
    return step_in_full(now);
  }
  Cycles next_look = next_review_;
  while (rest != 0) {
    const unsigned port = number(lanes_[*EachBit{rest}].usual_port());
    const Bits sharers = port_lanes_[port] | (rest & -rest);
    Bits rivals = rest & sharers;
    if ((sharers & held_) != 0) [[unlikely]] {
      return std::min(next_look, serve_lanes(rest, now));
    }
    for (;;) {
      const bool contested = (rivals & (rivals - 1)) != 0;
      const unsigned index = contested ? arbiters_[port].peek(rivals) : *EachBit{rivals};
      const Attempt attempt = forward(turn, lanes_[index], index, next_look);
      if (attempt == Attempt::kUnusual) [[unlikely]] {
        return std::min(next_look, serve_lanes(rest, now));
      }
      if (attempt == Attempt::kMoved || !contested) [[likely]] {
        next_look = contested ? now : next_look;
        break;
      }
      rivals &= ~bit(index);
    }
    rest &= ~sharers;
  }
  return next_look;
}

[[gnu::always_inline]] inline void Router::prefetch_state(Reach reach, Bits lanes) const {
  if (reach == Reach::kItself) {
    prefetch_beyond<sc_module>(*this);
    return;
  }
  if (reach == Reach::kOnePointer) {
    lanes_.prefetch_list();
    return;
  }
  for (const unsigned index : EachBit{lanes & all_lanes()}) {
    const Lane& lane = lanes_[index];
    if (reach == Reach::kTwoPointers) {
      prefetch(&lane);
      continue;
    }
    lane.prefetch_way();
    // Its first wavelet will have to look up the way.
    if (const Port port = lane.usual_port(); lane.usual_target() == nullptr && is_link(port) &&
                                             engine_.ids.core.contains(neighbor(at_, port))) {
      prefetch_beyond<sc_module>(this[engine_.ids.strides[number(port)]]);
    }
  }
}

}  // namespace wafersim

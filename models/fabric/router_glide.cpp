// Taking a wavelet through the routers in which nothing can meet it, ahead of time. That needs
// routes that never change and ramps whose future is known, and so a wafer without PEs.
#include "models/fabric/router.hpp"

namespace wafersim {

// No wavelet that has yet to be sent arrives from these sides before the cycle returned. It looks
// upstream as far as the sources, and gives up at `too_soon`, or when `visits` have run out.
Cycles Router::first_arrival(PortSet sides, Cycles too_soon, int& visits) {
  Cycles first = sides.has(Port::kRamp) ? ramp_quiet_until_ : kNever;
  for (const Port side : sides - PortSet{Port::kRamp}) {
    if (first <= too_soon || --visits < 0) {
      return {};
    }
    Router& sender = next_router(side);
    const unsigned port = number(opposite(side));
    const Cycles latency = sender.latency(opposite(side));
    // A wavelet that waits for room is behind one that has been looked at.
    for (const unsigned index : EachBit{sender.awake() & sender.port_lanes_[port]}) {
      first = earlier_of(first, sender.lanes_[index].head().arrival() + latency);
    }
    if (first > too_soon) {
      first = earlier_of(
          first, sender.first_arrival(sender.feeds_[port], too_soon - latency, visits) + latency);
    }
  }
  return first;
}

// Whether one of these lanes has a lease, or a wavelet that waits for room.
[[gnu::noinline]] bool Router::is_held_up(Bits lanes) {
  for (const unsigned index : EachBit{stalled_ & lanes}) {
    if (lanes_[index].head().full() && (awake() & bit(index)) == 0) {
      return true;
    }
    stalled_ &= ~bit(index);
  }
  return (held_ & lanes) != 0;
}

// Whether a wavelet of this lane that arrives by `when` will leave at once, if there is room and
// none of a lane that is awake goes first. Those from its own side come in order, so none of them
// can overtake it.
[[gnu::always_inline]] inline bool Router::has_free_way(const Lane& lane, Cycles when) {
  const Queue* target = lane.usual_target();
  const Port port = lane.usual_port();
  const Bits sharers = port_lanes_[number(port)];
  if ((simple_ & lane.own_bit()) == 0 || target == nullptr ||
      !target->steps_in_from(opposite(port)) ||
      (((held_ | stalled_) & sharers) != 0 && is_held_up(sharers))) [[unlikely]] {
    return false;
  }
  const PortSet others = feeds_[number(port)] - lane.route.rx;
  if (!(others - PortSet{Port::kRamp}).empty()) [[unlikely]] {
    // Looking upstream pays only at a wavelet's first router, where it would always have to stop.
    constexpr int kMostVisits = 64;
    int visits = kMostVisits;
    return lane.route.rx.has(Port::kRamp) && when < first_arrival(others, when, visits);
  }
  return (others - (when < ramp_quiet_until_ ? PortSet{Port::kRamp} : PortSet{})).empty();
}

// Several go together, so that each router is looked at once for all, until one lets only some of
// them pass.
template <std::size_t Size>
void Router::glide(Lane& first, std::array<Wavelet, Size> wavelets, Cycles arrival) {
  constexpr Cycles kLength{Size};
  Engine& engine = engine_;
  Router* router = this;
  Queue* queue = &first;
  std::int64_t hops = 0;
  bool splits = false;
  for (;;) {
    auto& lane = static_cast<Lane&>(*queue);
    const Port port = lane.usual_port();
    if ((engine.wheel.awake(router->id_) & router->port_lanes_[number(port)]) != 0) {
      break;
    }
    const Cycles last = arrival + kLength - 1_cycles;
    if (last >= engine.undisturbed_until || !router->has_free_way(lane, last) ||
        !lane.usual_target()->has_room_for(kLength, arrival)) {
      splits = Size > 1;
      break;
    }
    lane.pass(kLength, arrival);
    router->arbiters_[number(port)].set_winner(lane.consumer_part());
    arrival += router->latency(port);
    queue = lane.usual_target();
    if (!is_link(port)) {
      break;
    }
    hops += kLength.count();
    router += engine.ids.strides[number(port)];
  }
  engine.wavelet_hops += hops;
  for (const Wavelet wavelet : wavelets) {
    if (splits) {
      router->glide<1>(static_cast<Lane&>(*queue), {wavelet}, arrival);
    } else {
      queue->push<Beats::kNone>(engine.wheel, wavelet.bound_for(queue->onward()), arrival);
    }
    arrival += 1_cycles;
  }
}
template void Router::glide(Lane& first, std::array<Wavelet, 1> wavelets, Cycles arrival);
template void Router::glide(Lane& first, Convoy wavelets, Cycles arrival);

// A wavelet that has stopped here would stop all that follow it, so those behind it go on too, for
// as long as each has the port to itself when it arrives.
void Router::send_gliding(Lane& first, Cycles now) {
  const Port port = first.usual_port();
  Bits& awake = this->awake();
  Lane* lane = &first;
  Cycles when = now;
  Cycles second;
  do {
    const Wavelet wavelet = lane->front();
    lane->pop<Beats::kNone>(engine_.wheel, when);
    awake &= lane->head().full() ? ~Bits{0} : ~lane->own_bit();
    arbiters_[number(port)].set_winner(lane->consumer_part());
    if (is_link(port)) {
      ++engine_.wavelet_hops;
      next_router(port).glide<1>(*lane->next(port), {wavelet}, when + latency(port));
    } else {
      lane->usual_target()->push<Beats::kNone>(engine_.wheel, wavelet.bound_for({}),
                                               when + latency(port));
    }

    when = second = engine_.undisturbed_until;
    for (const unsigned index : EachBit{awake & port_lanes_[number(port)]}) {
      Lane& each = lanes_[index];
      const Cycles arrival = each.has_beats() ? now : each.head().arrival();
      second = std::min(second, std::max(when, arrival));
      lane = arrival < when ? &each : lane;
      when = std::min(when, arrival);
    }
  } while (now < when && when < second && has_free_way(*lane, when) &&
           lane->usual_target()->has_room_for(1_cycles, when));
}

}  // namespace wafersim

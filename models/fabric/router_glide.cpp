// Taking a wavelet through the routers in which nothing can meet it, ahead of time. That needs
// routes that never change and ramps whose future is known, and so a wafer without PEs.
#include "models/fabric/router.hpp"

namespace wafersim {

// Whether a wavelet of this lane that arrives at `when` will leave at once, unless one of a lane
// that is awake goes first. Those from its own side come in order, so none of them can overtake it.
[[gnu::always_inline]] inline bool Router::has_free_way(const Lane& lane, Cycles when) {
  const Queue* target = lane.usual_target();
  const Port port = lane.usual_port();
  if ((simple_ & lane.own_bit()) == 0 || target == nullptr ||
      !target->steps_in_from(opposite(port)) || target->tail().credit() > when) {
    return false;
  }
  const Bits sharers = port_lanes_[number(port)];
  for (const unsigned index : EachBit{stalled_ & sharers}) {
    if (lanes_[index].head().full() && (awake() & bit(index)) == 0) {
      return false;
    }
    stalled_ &= ~bit(index);
  }
  const PortSet quiet = when < ramp_quiet_until_ ? PortSet{Port::kRamp} : PortSet{};
  return (held_ & sharers) == 0 && (feeds_[number(port)] - lane.route.rx - quiet).empty();
}

void Router::glide(Lane& first, Wavelet wavelet, Cycles arrival) {
  Engine& engine = engine_;
  Router* router = this;
  Queue* queue = &first;
  while (arrival < engine.undisturbed_until) {
    auto& lane = static_cast<Lane&>(*queue);
    const Port port = lane.usual_port();
    if ((engine.wheel.awake(router->id_) & router->port_lanes_[number(port)]) != 0 ||
        !router->has_free_way(lane, arrival)) {
      break;
    }
    lane.pass(arrival);
    router->arbiters_[number(port)].set_winner(lane.consumer_part());
    arrival += router->latency(port);
    queue = lane.usual_target();
    if (!is_link(port)) {
      break;
    }
    ++engine.wavelet_hops;
    router += engine.ids.strides[number(port)];
  }
  queue->push<Beats::kNone>(engine.wheel, wavelet.bound_for(queue->onward()), arrival);
}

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
      next_router(port).glide(*lane->next(port), wavelet, when + latency(port));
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
  } while (now < when && when < second && has_free_way(*lane, when));
}

}  // namespace wafersim

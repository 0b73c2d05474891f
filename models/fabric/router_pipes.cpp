// Lending a link to a pipe, and getting it back.
#include <algorithm>

#include "models/fabric/pipe_keeper.hpp"
#include "models/fabric/router.hpp"

namespace wafersim {

Lane* Router::pipeable_lane(Color color, Port from) const {
  Lane* lane = swaps_ ? nullptr : find(color);
  const bool plain = lane != nullptr && lane->features() == nullptr && lane->open_to().has(from);
  return plain && !lane->onward().several() ? lane : nullptr;
}

bool Router::can_lend_link(const Lane& output, const Lane& lane, Cycles now) const {
  const Port port = *lane.onward().begin();
  return is_link(port) && !piped_ports_.has(port) && (twins_ & output.own_bit()) == 0 &&
         !link_is_wanted(port, ~lane.own_bit(), now);
}

// By one of `lanes`, or by the host.
bool Router::link_is_wanted(Port port, Bits lanes, Cycles now) const {
  lanes &= port_lanes_[number(port)];
  for (const unsigned index : EachBit{lanes & awake()}) {
    if (lanes_[index].arrival(now) != kNever) {
      return true;
    }
  }
  return (lanes & leased_) != 0 || (port == Port::kEast && host_may_pass(now)) ||
         engine_.barred_ports.has(port);
}

void Router::lend_link(Port port, const Lane& output, const Lane& lane) {
  pipe_sources_[number(port)] = static_cast<std::uint8_t>(output.consumer_part());
  piped_ports_.add(port);
  next_router(port).piped_in_.add(opposite(port));
  piped_colors_ |= bit(number(lane.color));
  next_router(port).piped_colors_ |= bit(number(lane.color));
  held_ |= lane.own_bit();
  host_.leases += port == Port::kEast ? 1 : 0;
}

void Router::take_link_back(Port port, const Lane& lane, bool was_used) {
  piped_ports_.remove(port);
  next_router(port).piped_in_.remove(opposite(port));
  piped_colors_ &= ~bit(number(lane.color));
  next_router(port).piped_colors_ &= ~bit(number(lane.color));
  held_ &= ~lane.own_bit();
  host_.leases -= port == Port::kEast ? 1 : 0;
  if (was_used) {
    arbiters_[number(port)].set_winner(lane.consumer_part());
  }
}

// Returns the lanes that this has woken.
Bits Router::lift_wanted_pipes(Cycles now) {
  Bits woken = 0;
  for (const Port port : piped_ports_) {
    if (link_is_wanted(port, ~Bits{0}, now)) {
      const Lane& output = pipe_source(port);
      woken |= output.own_bit() | find(output.color)->own_bit();
      engine_.pipes->lift(at_, port, id_);
    }
  }
  return woken & awake();
}

void Router::lift_pipes(std::optional<Color> color, std::optional<ActorId> actor) {
  if (color && (piped_colors_ & bit(number(*color))) == 0) {
    return;
  }
  const auto lift = [&](const Router& sender, Port port) {
    if (color.value_or(sender.pipe_source(port).color) == sender.pipe_source(port).color) {
      engine_.pipes->lift(sender.at_, port, actor.value_or(engine_.ids.pe(at_)));
    }
  };
  for (const Port port : piped_ports_) {
    lift(*this, port);
  }
  for (const Port port : piped_in_) {
    lift(next_router(port), opposite(port));
  }
}

}  // namespace wafersim

#include "models/pe/pipes.hpp"

namespace wafersim {

Chain Pipes::chain_of(const Way& way) const {
  const FabricConfig& fabric = engine_.config.fabric;
  const Cycles hop = engine_.terrain.latency(way.sender.at(), way.port);
  return {{{{&way.output, way.output.capacity(), 1_cycles, {Port::kUpRamp}},
            {&way.first, fabric.buffer_depth, fabric.ramp_latency, {way.port}},
            {&way.second, fabric.buffer_depth, hop, {Port::kRamp}},
            {&way.input, way.input.own_capacity, fabric.ramp_latency, {}}}},
          fabric.credit_delay};
}

void Pipes::try_to_lay(Coord sender, Lane& output) {
  const Cycles now = engine_.shared_now();
  Router& router = pe(sender).ramp().router();
  Lane* first = router.pipeable_lane(output.color, Port::kRamp);
  if (!laying_ || engine_.flows || first == nullptr || !router.can_lend_link(output, *first, now)) {
    return;
  }
  const Port port = *first->onward().begin();
  Router* beyond = router.beyond(port);
  Lane* second = beyond != nullptr ? beyond->pipeable_lane(output.color, opposite(port)) : nullptr;
  if (second == nullptr || second->onward() != PortSet{Port::kRamp} ||
      second->target(Port::kRamp) == nullptr || engine_.terrain.is_dead(sender, port)) {
    return;
  }

  auto& input = static_cast<InputQueue&>(*second->target(Port::kRamp));
  const Chain chain =
      chain_of({pe(sender), pe(beyond->at()), port, output, *first, *second, input});
  if (chain.can_join(now)) {
    input.carried = chain.join(scratch_);
    engine_.wavelet_hops += input.carried;
    input.pipe_latency = static_cast<std::uint16_t>(chain.latency().count());
    output.set_pipe(&input);
    router.lend_link(port, output, *first);
  }
}

void Pipes::lift(Coord sender, Port port, ActorId actor) {
  engine_.check_disturbance(sender, pe(sender).ramp().router().pipe_source(port).color);
  lift(sender, port, actor, engine_.wheel.now(), true);
}

void Pipes::lift(Coord sender, Port port, ActorId actor, Cycles now, bool in_step) {
  Router& router = pe(sender).ramp().router();
  const Router& beyond = *router.beyond(port);
  Lane& output = router.pipe_source(port);
  auto& input = static_cast<InputQueue&>(*output.pipe());
  const Way way{pe(sender),
                pe(beyond.at()),
                port,
                output,
                *router.find(output.color),
                *beyond.find(output.color),
                input};

  const std::array<Pe*, 2> ends{&way.sender, &way.receiver};
  const std::array leased{input.pushes_on_beat(), input.pops_on_beat()};
  for (std::size_t end = 0; end < ends.size(); ++end) {
    if (leased[end]) {
      ends[end]->datapath().end_lease(now);
    }
  }

  const auto next_turn = [&](ActorId id) { return id < actor ? now + 1_cycles : now; };
  const Cycles near_turn = next_turn(router.id());
  const std::int64_t sending = way.sender.datapath().divert(input, output);
  const int uncrossed =
      chain_of(way).split(engine_, {near_turn, near_turn, next_turn(beyond.id())}, scratch_);
  output.set_pipe(nullptr);
  input.pipe_latency = 0;
  engine_.wavelet_hops += sending - uncrossed;
  router.take_link_back(port, way.first, input.carried + sending > uncrossed);

  Wheel& wheel = engine_.wheel;
  const auto wake = [&](ActorId id, Bits parts) {
    wheel.awake(id) |= parts;
    if (parts != 0 && (!in_step || id != actor)) {
      wheel.wake(id, next_turn(id));
    }
  };
  const auto if_occupied = [](const Lane& lane) { return lane.head().full() ? lane.own_bit() : 0; };
  wake(router.id(), if_occupied(output) | if_occupied(way.first));
  wake(beyond.id(), if_occupied(way.second));
  for (std::size_t end = 0; end < ends.size(); ++end) {
    Pe& each = *ends[end];
    const ActorId id = each.core().id;
    wake(id, each.datapath().live());
    // One that slept through this cycle on its lease has yet to compute this cycle's element.
    if (leased[end] && id < actor) {
      wheel.wake(id, std::max(each.step_in_full(now), now + 1_cycles));
    }
  }
}

}  // namespace wafersim

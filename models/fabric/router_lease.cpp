#include <algorithm>

#include "models/fabric/router.hpp"

namespace wafersim {
namespace {

// Marks the ports that have taken the front wavelet by the lease.
void settle_front(Lane& lane, Cycles now) {
  const LaneLease& lease = *lane.lease;
  if (lane.queue.size(now) == 0 || !lease.ports().several()) {
    return;
  }
  const Cycles pop = lease.pop.at(lease.pop.count_before(now));
  Wavelet& front = lane.queue.front();
  for (const Port port : lease.ports()) {
    if (pop - lease.lead[number(port)] < now) {
      front = front.bound_for(front.ports() - PortSet{port});
    }
  }
}

Queue& target_of(Lane& lane, Port port) {
  return port == Port::kRamp ? *lane.ramp : lane.next_by(port)->queue;
}

}  // namespace

// Null if wavelets sent that way must be looked at one by one.
Queue* Router::leasable_target(Lane& lane, Port port, Cycles now) {
  if (port == Port::kRamp) {
    return lane.ramp;
  }
  Lane* next = lane.next_by(port);
  if (next == nullptr || !next->open_to.has(opposite(port)) ||
      (port == Port::kEast && host_slot(now) <= host_.last_slot)) {
    return nullptr;
  }
  return &next->queue;
}

// What the lane will do from `now` on if it forwards its train to `ports` once every `period`.
// The plan has no acts if stepping would not begin that way.
Router::Plan Router::plan(Lane& lane, PortSet ports, Cycles period, Cycles now) {
  const Cycles arrival = lane.queue.arrival(now);
  if (arrival == kNever) {
    return {};
  }
  const Wavelet front = lane.queue.upcoming();
  if (front.train() == kNoTrain || front.advances_switch() || !(front.ports() - ports).empty()) {
    return {};
  }
  LaneLease lease;
  lease.pop = {.next = {}, .period = period};
  lease.first = front.bound_for(ports);
  lease.served = ports - front.ports();
  const Forecast arrivals = lane.queue.arrivals(lease.first);
  std::array<Forecast, kPorts> credits;
  for (const Port port : ports) {
    Queue* target = leasable_target(lane, port, now);
    if (target == nullptr) {
      return {};
    }
    target->settle(now);
    credits[number(port)] = target->credits();
    if (lease.served.has(port)) {
      credits[number(port)].skipped = 1;
    } else {
      lease.pop.next = std::max({lease.pop.next, now, arrival, credits[number(port)].at(0)});
    }
  }
  if (lease.pop.next >= kNever) {
    return {};
  }

  std::int64_t acts = kUnbounded;
  for (const Port port : ports) {
    const Forecast& credit = credits[number(port)];
    const Cycles first =
        lease.served.has(port)
            ? std::max({lease.pop.next + 1_cycles, arrivals.at(1), credit.at(1)}) - period
            : std::max({now, arrival, credit.at(0)});
    const Cycles lead = lease.pop.next - first;
    if (lead < 0_cycles || lead >= period) {
      return {};
    }
    lease.lead[number(port)] = lead;
    // A port cannot take a wavelet before the one in front has left the lane.
    const bool follows_pop = lead == period - 1_cycles;
    acts = std::min(acts, steady_acts({first, period}, std::array{arrivals, credit}, follows_pop));
  }
  lease.review = review_time(lease.pop, acts);
  return {.lease = lease, .acts = acts};
}

// A lane can only keep the pace of its slowest neighbor, once it has used up the slack between
// them.
Router::Plan Router::best_plan(Lane& lane, PortSet ports, Cycles now) {
  bool all_targets_on_beat = true;
  Cycles slowest = 1_cycles;
  for (const Port port : ports) {
    const Queue* target = leasable_target(lane, port, now);
    if (target == nullptr) {
      return {};
    }
    all_targets_on_beat = all_targets_on_beat && target->pops_on_beat();
    slowest = std::max(slowest, target->pop_period());
  }
  // Leases spread from the ends of a stream, which alone can tell whether they pay.
  if (!lane.queue.pushes_on_beat() && !all_targets_on_beat) {
    return {};
  }
  const Cycles feed = std::max(1_cycles, lane.queue.push_period());
  Plan best = plan(lane, ports, std::max(feed, slowest), now);
  const auto consider = [&](Cycles period) {
    if (const Plan other = plan(lane, ports, period, now); other.acts > best.acts) {
      best = other;
    }
  };
  if (best.acts < kUnbounded && slowest > feed) {
    consider(feed);
  }
  if (best.acts < kUnbounded && feed > 1_cycles) {
    consider(slowest < feed ? slowest : 1_cycles);
  }
  return best;
}

// Returns whether stepping would still match the lease.
bool Router::renew_lease(Lane& lane, Cycles now) {
  LaneLease& lease = *lane.lease;
  bool news = lane.queue.take_news_for_consumer();
  for (const Port port : lease.ports()) {
    news = target_of(lane, port).take_news_for_producer() || news;
  }
  const bool host_comes = lease.ports().has(Port::kEast) && host_slot(now) <= host_.last_slot;
  if (!news && !host_comes && now < lease.review) {
    return true;
  }
  settle_front(lane, now);
  const std::int64_t done = lease.pop.count_before(now);
  const Plan renewed = plan(lane, lease.ports(), lease.pop.period, now);
  lease.review = renewed.lease.review;
  return renewed.acts > 0 && renewed.lease.pop.next == lease.pop.at(done) &&
         renewed.lease.first == lease.first.behind(done) && renewed.lease.lead == lease.lead;
}

void Router::review_leases(Requests& requests, Cycles now) {
  for (const unsigned index : EachBit{leased_}) {
    Lane& lane = *lanes_[index];
    if ((lane.lease->ports() & requests.ports).empty() && renew_lease(lane, now)) {
      requests.next_look = std::min(requests.next_look, lane.lease->review);
      continue;
    }
    const PortSet wanted = requests.ports;
    release(requests, index, now);
    // The freed lane may now want a port of a lease that was just renewed.
    if (!((requests.ports - wanted) & leased_ports_).empty()) {
      review_leases(requests, now);
      return;
    }
  }
}

void Router::start_leases(Requests& requests, Cycles now) {
  if (engine_.instruments && engine_.instruments->traces_wavelets(at_)) {
    return;
  }
  for (const unsigned index : EachBit{requests.trains}) {
    Lane& lane = *lanes_[index];
    const PortSet ports = lane.queue.front().ports() | lane.queue.second_ports();
    bool contested = !(ports & leased_ports_).empty() || lane.route.rx.several();
    for (const Port port : ports) {
      contested = contested || (requests.lanes[number(port)] & ~bit(index)) != 0;
    }
    if (contested) {
      continue;
    }
    if (const Plan chosen = best_plan(lane, ports, now); chosen.acts > 0) {
      begin_lease(index, chosen.lease);
      requests.ports = requests.ports - ports;
      requests.next_look = std::min(requests.next_look, chosen.lease.review);
    }
  }
}

void Router::begin_lease(unsigned index, const LaneLease& lease) {
  Lane& lane = *lanes_[index];
  lane.lease = std::make_unique<LaneLease>(lease);
  lane.queue.start_popping(engine_.wheel, lease.pop);
  for (const Port port : lease.ports()) {
    const PortSet onward = port == Port::kRamp ? PortSet{} : lane.next_by(port)->route.tx;
    lane.lease->onward[number(port)] = onward;
    const Wavelet first = lease.first.behind(lease.served.has(port) ? 1 : 0).bound_for(onward);
    target_of(lane, port)
        .start_pushing(engine_.wheel, inbox_, lease.push(port), first, latency(port));
  }
  leased_ |= bit(index);
  leased_ports_ = leased_ports_ | lease.ports();
  host_.leases += lease.ports().has(Port::kEast) ? 1 : 0;
  engine_.trains.refer(lease.first.train(), Trains::kHold);
}

void Router::end_lease(unsigned index, Cycles now) {
  Lane& lane = *lanes_[index];
  settle_front(lane, now);
  const std::unique_ptr<LaneLease> lease = std::move(lane.lease);
  lane.queue.stop_popping(engine_.wheel, now);
  std::int64_t copies = -lease->pop.count_before(now);
  for (const Port port : lease->ports()) {
    target_of(lane, port).stop_pushing(engine_.wheel, now);
    const Beat beat = lease->push(port);
    if (const std::int64_t sent = beat.count_before(now); sent > 0) {
      copies += sent;
      engine_.wavelet_hops += is_link(port) ? sent : 0;
      engine_.note_movement(beat.at(sent - 1));
      arbiters_[number(port)].set_winner(index);
      if (lane.meter != nullptr) {
        lane.meter->leave(port, beat, sent);
      }
      if (engine_.instruments && port != Port::kRamp) {
        lane.next_by(port)->meter->enter(lease->onward[number(port)],
                                         {beat.next + latency(port), beat.period}, sent);
      }
    }
  }
  leased_ &= ~bit(index);
  inbox_.awake |= bit(index);
  leased_ports_ = leased_ports_ - lease->ports();
  host_.leases -= lease->ports().has(Port::kEast) ? 1 : 0;
  engine_.trains.refer(lease->first.train(), copies - Trains::kHold);
}

void Router::settle(Cycles now) {
  for (const unsigned index : EachBit{leased_}) {
    end_lease(index, now);
  }
}

}  // namespace wafersim

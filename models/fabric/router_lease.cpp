#include <algorithm>

#include "models/fabric/router.hpp"

namespace wafersim {
namespace {

// Marks the ports that have taken the front wavelet by the lease.
void settle_front(Lane& lane, const LaneLease& lease, Cycles now) {
  if (!lease.ports().several() || lane.size(now) == 0) {
    return;
  }
  const Cycles pop = lease.pop.at(lease.pop.count_before(now));
  Wavelet& front = lane.front();
  for (const Port port : lease.ports()) {
    if (pop - lease.lead[number(port)] < now) {
      front = front.bound_for(front.ports() - PortSet{port});
    }
  }
}

}  // namespace

// Null if wavelets sent that way must be looked at one by one.
Queue* Router::leasable_target(Lane& lane, Port port, Cycles now) {
  Queue* target = lane.target(port);
  const bool inspected =
      target == nullptr || !target->has_ring() || !target->open_to().has(opposite(port));
  return inspected || (port == Port::kEast && host_may_pass(now)) ? nullptr : target;
}

// For how many cycles from `now` on the lane will forward `first` and its train by their one port.
std::int64_t Router::acts_at_full_rate(Lane& lane, Wavelet first, Cycles now) {
  Queue* target = leasable_target(lane, *first.ports().begin(), now);
  if (target == nullptr || lane.arrival(now) > now || lane.front() != first) {
    return 0;
  }
  target->settle(now);
  if (target->tail().credit() > now) {
    return 0;
  }
  return steady_acts({now, 1_cycles}, std::array{lane.arrivals(first), target->credits()}, true);
}

// What the lane will do from `now` on if it forwards its train to `ports` once every `period`.
// The plan has no acts if stepping would not begin that way.
Router::Plan Router::plan(Lane& lane, PortSet ports, Cycles period, Cycles now) {
  const Cycles arrival = lane.arrival(now);
  if (arrival == kNever) {
    return {};
  }
  const Wavelet front = lane.upcoming();
  if (front.train() == kNoTrain || front.advances_switch() || !(front.ports() - ports).empty()) {
    return {};
  }
  LaneLease lease;
  lease.pop = {.next = {}, .period = period};
  lease.first = front.bound_for(ports);
  lease.served = ports - front.ports();
  const Forecast arrivals = lane.arrivals(lease.first);
  const auto credits = [&](Port port) __attribute__((always_inline)) {
    Forecast forecast = lane.target(port)->credits();
    forecast.skipped = lease.served.has(port) ? 1 : 0;
    return forecast;
  };
  for (const Port port : ports) {
    Queue* target = leasable_target(lane, port, now);
    if (target == nullptr) {
      return {};
    }
    target->settle(now);
    if (!lease.served.has(port)) {
      lease.pop.next = std::max({lease.pop.next, now, arrival, credits(port).at(0)});
    }
  }
  if (lease.pop.next >= kNever) {
    return {};
  }

  std::int64_t acts = kUnbounded;
  for (const Port port : ports) {
    const Forecast credit = credits(port);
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
  if (!lane.pushes_on_beat() && !all_targets_on_beat) {
    return {};
  }
  const Cycles feed = std::max(1_cycles, lane.push_period());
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

std::unique_ptr<Router::HeldLease>& Router::lease_of(unsigned index) {
  std::unique_ptr<HeldLease>* held = &leases_;
  while ((*held)->lane != index) {
    held = &(*held)->next;
  }
  return *held;
}

// Returns whether stepping would still match the lease. A neighbor that departs from its promise
// sets the lane awake.
bool Router::renew_lease(unsigned index, LaneLease& lease, Cycles now) {
  const bool news = (awake() & bit(index)) != 0;
  const bool host_comes = lease.ports().has(Port::kEast) && host_may_pass(now);
  if (!news && !host_comes && now < lease.review) {
    return true;
  }
  awake() &= ~bit(index);
  Lane& lane = lanes_[index];
  const std::int64_t done = lease.pop.count_before(now);
  if (lease.pop.period == 1_cycles && !lease.ports().several()) {
    const std::int64_t acts = acts_at_full_rate(lane, lease.first.behind(done), now);
    lease.review = review_time({now, 1_cycles}, acts);
    return acts > 0;
  }
  settle_front(lane, lease, now);
  const Plan renewed = plan(lane, lease.ports(), lease.pop.period, now);
  lease.review = renewed.lease.review;
  // A port that a filter has kept the front wavelet from looks as if it had been served.
  const auto keeps_beat = [&](Port port) {
    const Beat pushes = lease.push(port);
    return !lease.ports().has(port) ||
           renewed.lease.push(port).next == pushes.at(pushes.count_before(now));
  };
  return renewed.acts > 0 && renewed.lease.pop.next == lease.pop.at(done) &&
         renewed.lease.first == lease.first.behind(done) && renewed.lease.lead == lease.lead &&
         std::ranges::all_of(kRoutePorts, keeps_beat);
}

void Router::review_leases(Requests& requests, Cycles now) {
  for (const unsigned index : EachBit{leased_}) {
    LaneLease& lease = lease_of(index)->terms;
    if ((lease.ports() & requests.ports & contested_ports()).empty() &&
        renew_lease(index, lease, now)) {
      next_review_ = std::min(next_review_, lease.review);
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
  for (const unsigned index : EachBit{requests.trains & ~twins_}) {
    Lane& lane = lanes_[index];
    const PortSet ports = lane.front().ports() | lane.second_ports();
    bool contested = !(ports & leased_ports_).empty() || lane.route.rx.several();
    for (const Port port : ports& contested_ports()) {
      contested = contested || (requests.lanes[number(port)] & ~bit(index)) != 0;
    }
    if (contested) {
      continue;
    }
    if (const Plan chosen = best_plan(lane, ports, now); chosen.acts > 0) {
      begin_lease(index, chosen.lease);
      for (const Port port : ports) {
        requests.lanes[number(port)] &= ~bit(index);
        if (requests.lanes[number(port)] == 0) {
          requests.ports.remove(port);
        }
      }
      next_review_ = std::min(next_review_, chosen.lease.review);
    }
  }
}

void Router::begin_lease(unsigned index, const LaneLease& lease) {
  Lane& lane = lanes_[index];
  leases_ = std::make_unique<HeldLease>(HeldLease{{}, lease, index, std::move(leases_)});
  lane.start_popping(engine_.wheel, lease.pop);
  for (const Port port : lease.ports()) {
    const PortSet onward = lane.target(port)->onward();
    leases_->terms.onward[number(port)] = onward;
    const Wavelet first = lease.first.behind(lease.served.has(port) ? 1 : 0).bound_for(onward);
    lane.target(port)->start_pushing(engine_.wheel, {id_, index}, lease.push(port), first,
                                     latency(port));
  }
  leased_ |= bit(index);
  held_ |= bit(index);
  awake() &= ~bit(index);
  leased_ports_ = leased_ports_ | (lease.ports() & contested_ports());
  host_.leases += lease.ports().has(Port::kEast) ? 1 : 0;
  engine_.trains.refer(lease.first.train(), Trains::kHold);
}

void Router::end_lease(unsigned index, Cycles now) {
  Lane& lane = lanes_[index];
  std::unique_ptr<HeldLease>& link = lease_of(index);
  const std::unique_ptr<HeldLease> held = std::move(link);
  link = std::move(held->next);
  const LaneLease& lease = held->terms;
  settle_front(lane, lease, now);
  lane.stop_popping(engine_.wheel, now);
  std::int64_t copies = -lease.pop.count_before(now);
  for (const Port port : lease.ports()) {
    lane.target(port)->stop_pushing(engine_.wheel, now);
    const Beat beat = lease.push(port);
    if (const std::int64_t sent = beat.count_before(now); sent > 0) {
      copies += sent;
      engine_.wavelet_hops += is_link(port) ? sent : 0;
      engine_.note_movement(beat.at(sent - 1));
      arbiters_[number(port)].set_winner(index);
      if (lane.meter() != nullptr) {
        lane.meter()->leave(port, beat, sent);
      }
      if (engine_.instruments && port != Port::kRamp) {
        lane.next(port)->meter()->enter(lease.onward[number(port)],
                                        {beat.next + latency(port), beat.period}, sent);
      }
    }
  }
  leased_ &= ~bit(index);
  held_ &= ~bit(index);
  awake() |= bit(index);
  leased_ports_ = leased_ports_ - lease.ports();
  host_.leases -= lease.ports().has(Port::kEast) ? 1 : 0;
  engine_.trains.refer(lease.first.train(), copies - Trains::kHold);
}

void Router::settle(Cycles now) {
  for (const unsigned index : EachBit{leased_}) {
    end_lease(index, now);
  }
}

}  // namespace wafersim

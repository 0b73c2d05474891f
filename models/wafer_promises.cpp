// Choosing, from what the PEs have promised, whether to run strips apart and let wavelets flow.
#include <algorithm>
#include <bit>

#include "models/wafer.hpp"

namespace wafersim {
namespace {

// Each stretch fetches every row into the cache again, but a fault ends the run only after it. So
// they grow with the time that has been simulated.
Cycles end_of_stretch(Cycles now) {
  const Cycles length{std::clamp<std::int64_t>(
      static_cast<std::int64_t>(std::bit_floor(static_cast<Bits>(now.count()))), 1 << 16, 1 << 20)};
  return length * ((now / length) + 1);
}

}  // namespace

bool Wafer::all_promise(Promise promise) const {
  return std::ranges::all_of(rows_, [&](const MemcpyRow& each) { return each.promises(promise); });
}

// Behind the launch in which the PEs have made their promises.
bool Wafer::nothing_is_queued() const {
  return std::ranges::all_of(rows_, &MemcpyRow::promised_last);
}

// Whether the commands behind that launch do nothing until some time after a PE has ended it.
bool Wafer::queue_can_wait(Cycles now) const {
  const Command* launch = rows_.front().undisturbed_launch(now);
  return launch != nullptr && config().pe.costs.task_control > 0_cycles &&
         std::ranges::all_of(
             rows_, [&](const MemcpyRow& each) { return each.undisturbed_launch(now) == launch; });
}

// Returns whether it has run any cycles.
bool Wafer::advance_in_strips(Cycles due, Cycles horizon) {
  // Fewer tiles than this fit the cache anyway.
  constexpr std::int64_t kFewestTiles = 512;
  constexpr Cycles kPause{256};
  if (due < next_strips_ || fault_ || !engine_.acts_locally() || !has_pes() ||
      (size().area() < kFewestTiles && !forced_block_side_)) {
    return false;
  }
  next_strips_ = due + kPause;
  if (std::ranges::all_of(rows_, &MemcpyRow::is_done) ||
      !(engine_.flows ? run_legs(due, horizon) : run_as_promised(due, horizon))) {
    return false;
  }
  engine_.barred_ports = {};
  next_strips_ = {};
  // The strips before the one with a fault have run on.
  const Cycles reached =
      std::max(engine_.wheel.frontier(), std::exchange(engine_.undisturbed_until, {}));
  limit_ = fault_ ? std::max(limit_, reached) : limit_;
  return true;
}

// Returns whether it has run any strips. Wavelets may begin to flow without them.
bool Wafer::run_as_promised(Cycles due, Cycles horizon) {
  const auto can_run_ahead_on = [&](Promise promise) {
    return engine_.shortcuts && !engine_.instruments && all_promise(promise);
  };
  const auto can_flow_on = [&](Promise promise) {
    return can_run_ahead_on(promise) && engine_.trains.none_open() &&
           std::ranges::all_of(routers_, &Router::can_flow);
  };
  const bool is_last = nothing_is_queued();
  const auto can_run_to_rest_on = [&](Promise promise) {
    return horizon >= clock_.last_cycle() && all_promise(promise) &&
           (is_last || queue_can_wait(due));
  };
  if (is_last && all_promise(Promise::kRow) && bar(kAlongColumn, due)) {
    const Cycles end = std::min(horizon, end_of_stretch(due));
    engine_.undisturbed_until = can_run_ahead_on(Promise::kRowNeighbors) ? end : Cycles{};
    run_rows(due, end);
  } else if (!is_last && can_run_to_rest_on(Promise::kRowAlone) && bar(kAlongColumn, due)) {
    engine_.undisturbed_until = can_run_ahead_on(Promise::kRowAlone) ? horizon : Cycles{};
    run_to_rest(due, horizon, {size().width, 1},
                [](const Pe& each) { return each.host_agent().job() == nullptr; });
  } else if ((can_run_to_rest_on(Promise::kColumn) ||
              (is_last && horizon >= limit_ && can_flow_on(Promise::kColumnRoutes))) &&
             bar(kAlongRow, due)) {
    if (can_flow_on(Promise::kColumnRoutes)) {
      let_wavelets_flow(due);
    }
    run_columns(due, horizon);
  } else {
    if (is_last && can_flow_on(Promise::kOwnLinks)) {
      let_wavelets_flow(due);
    }
    return engine_.flows && run_legs(due, horizon);
  }
  return true;
}

// Returns false if a wavelet may yet leave by one of `ports`.
bool Wafer::bar(PortSet ports, Cycles now) {
  for (Router& each : routers_) {
    for (const Port port : each.piped_ports() & ports) {
      pipes_->settle(each.at(), port, now);
    }
    if (each.holds_wavelet_for(ports, now)) {
      return false;
    }
    each.forget_ways(ports);
  }
  engine_.barred_ports = ports;
  return true;
}

}  // namespace wafersim

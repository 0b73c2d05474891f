// Running rows or columns apart, for as long as the PEs have promised to stay in them.
#include <algorithm>

#include "models/engine/strips.hpp"
#include "models/wafer.hpp"

namespace wafersim {

bool Wafer::all_promise(Promise promise) const {
  return std::ranges::all_of(rows_, [&](const MemcpyRow& each) { return each.promises(promise); });
}

// Returns whether it has run any cycles.
bool Wafer::advance_in_strips(Cycles due, Cycles horizon) {
  // Fewer tiles than this fit the cache anyway.
  constexpr std::int64_t kFewestTiles = 512;
  constexpr Cycles kPause{256};
  if (due < next_strips_ || engine_.flows || fault_ || !engine_.acts_locally() || !has_pes() ||
      (size().area() < kFewestTiles && !forced_block_side_)) {
    return false;
  }
  next_strips_ = due + kPause;
  if (std::ranges::all_of(rows_, &MemcpyRow::is_done)) {
    return false;
  }
  const auto can_run_ahead_on = [&](Promise promise) {
    return engine_.shortcuts && !engine_.instruments && all_promise(promise);
  };
  if (all_promise(Promise::kRow) && bar(kAlongColumn, due)) {
    const Cycles end = std::min(horizon, kLongestStretch * ((due / kLongestStretch) + 1));
    engine_.undisturbed_until = can_run_ahead_on(Promise::kRowNeighbors) ? end : Cycles{};
    run_rows(due, end);
  } else if (horizon >= clock_.last_cycle() && all_promise(Promise::kColumn) &&
             bar(kAlongRow, due)) {
    if (can_run_ahead_on(Promise::kColumnRoutes)) {
      let_wavelets_flow(due);
    }
    engine_.undisturbed_until = engine_.flows_until = engine_.flows ? horizon : Cycles{};
    run_columns(due, horizon);
    engine_.undisturbed_until = {};
    end_flow();
  } else {
    if (can_run_ahead_on(Promise::kOwnLinks)) {
      let_wavelets_flow(due);
    }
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

bool Wafer::sets_aside(ActorId actor, Cycles now) {
  const std::size_t tile = number(actor) / 2;
  const bool has_turned =
      aside_ && tile < pes_.size() && is_for_row(pes_[tile].host_agent().promise());
  if (has_turned) {
    aside_->push_back({actor, now});
  }
  return has_turned;
}

void Wafer::run_rows(Cycles due, Cycles end) {
  run_in_strips(
      engine_.wheel, due, end, size().height,
      [&](ActorId actor) { return engine_.ids.place_of(actor).y; },
      [&](int y, Cycles cycle) { run_strip({0, y}, {size().width, 1}, cycle); },
      [&](int y) {
        report_progress(due);
        return row(y).is_done();
      });
}

// Each column runs until nothing moves in it. A PE that turns to its row is put aside, since
// nothing that it does from then on can reach the work of a column. Time then goes back for those
// PEs.
void Wafer::run_columns(Cycles due, Cycles horizon) {
  // Short columns go a few at a time, because neighbors in a row share cache lines.
  constexpr int kTilesPerStrip = 128;
  const int width = forced_block_side_.value_or(std::max(1, kTilesPerStrip / size().height));
  Wheel& wheel = engine_.wheel;
  const auto has_turned = [](const Pe& each) { return is_for_row(each.host_agent().promise()); };
  aside_.emplace();
  run_in_strips(
      wheel, due, horizon, static_cast<int>(ceil_div(size().width, width)),
      [&](ActorId actor) { return engine_.ids.place_of(actor).x / width; },
      [&](int strip, Cycles cycle) {
        if (const int x = strip * width; engine_.flows) {
          run_strip({x, 0}, {std::min(width, size().width - x), size().height}, cycle);
          return;
        }
        wheel.run(cycle, [&](Wheel::Batch batch) {
          for (const unsigned place : EachBit{wheel.due_in(batch) & ActorIds::kPes}) {
            if (sets_aside(batch.actor(place), cycle)) {
              wheel.cancel(batch, place);
            }
          }
          serve(batch);
        });
      },
      [&](int /*strip*/) {
        report_progress(due);
        return fault_ != nullptr;
      });
  const std::vector<Wheel::Due> aside = *std::exchange(aside_, std::nullopt);
  // Otherwise the run has hung, or failed.
  if (!fault_ && !aside.empty() && std::ranges::all_of(pes_, has_turned)) {
    wheel.go_back(aside);
  }
}

}  // namespace wafersim

// Running rows or columns apart, for as long as the PEs have promised to stay in them.
#include <algorithm>

#include "models/engine/strips.hpp"
#include "models/wafer.hpp"

namespace wafersim {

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
  const auto all_promise = [&](Promise promise) {
    return std::ranges::all_of(rows_,
                               [&](const MemcpyRow& each) { return each.promises(promise); }) &&
           !std::ranges::all_of(rows_, &MemcpyRow::is_done);
  };
  if (all_promise(Promise::kRow) && bar(kAlongColumn, due)) {
    // Stopping at multiples of this keeps the progress line moving.
    constexpr Cycles kLongestStretch{1 << 16};
    const Cycles end = std::min(horizon, kLongestStretch * ((due / kLongestStretch) + 1));
    engine_.undisturbed_until = all_promise(Promise::kRowNeighbors) ? end : Cycles{};
    run_rows(due, end);
  } else if (horizon >= clock_.last_cycle() && all_promise(Promise::kColumn) &&
             bar(kAlongRow, due)) {
    run_columns(due, horizon);
  } else {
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

void Wafer::run_rows(Cycles due, Cycles end) {
  run_in_strips(
      engine_.wheel, due, end, size().height,
      [&](ActorId actor) { return engine_.ids.place_of(actor).y; },
      [&](Wheel::Batch batch) { serve(batch); },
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
  const auto has_turned = [](const Pe& each) {
    return each.host_agent().promise() >= Promise::kRow;
  };
  std::vector<Wheel::Due> aside;
  run_in_strips(
      wheel, due, horizon, static_cast<int>(ceil_div(size().width, width)),
      [&](ActorId actor) { return engine_.ids.place_of(actor).x / width; },
      [&](Wheel::Batch batch) {
        for (const unsigned place : EachBit{wheel.due_in(batch) & ActorIds::kPes}) {
          if (const std::size_t tile = number(batch.actor(place)) / 2;
              tile < pes_.size() && has_turned(pes_[tile])) {
            aside.push_back({batch.actor(place), wheel.now()});
            wheel.cancel(batch, place);
          }
        }
        serve(batch);
      },
      [&](int /*strip*/) {
        report_progress(due);
        return fault_ != nullptr;
      });
  // Otherwise the run has hung, or failed.
  if (!fault_ && !aside.empty() && std::ranges::all_of(pes_, has_turned)) {
    wheel.go_back(aside);
  }
}

}  // namespace wafersim

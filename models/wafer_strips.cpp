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
  // Stopping at multiples of this keeps the progress line moving.
  constexpr Cycles kLongestStretch{1 << 16};
  if (due < next_strips_ || fault_ || engine_.merges ||
      (size().area() < kFewestTiles && !forced_block_side_)) {
    return false;
  }
  next_strips_ = due + kPause;
  const bool rows =
      engine_.rows_promised == size().height && !std::ranges::all_of(rows_, &MemcpyRow::is_done);
  const Cycles end = std::min({horizon, kLongestStretch * ((due / kLongestStretch) + 1),
                               rows ? kNever : end_of_column_promises(due + kPause)});
  const PortSet barred = rows ? kAlongColumn : kAlongRow;
  if (end <= due || (engine_.input_streams | engine_.output_streams) != 0 || !bar(barred, due)) {
    return false;
  }

  engine_.barred_ports = barred;
  if (rows) {
    run_rows(due, end);
  } else {
    run_columns(due, end);
  }
  engine_.barred_ports = {};
  next_strips_ = {};
  // The strips before the one with a fault have run to the end.
  limit_ = fault_ ? std::max(limit_, end) : limit_;
  return true;
}

// Zero if that is before `worthwhile`, or if a memcpy row has work to do.
Cycles Wafer::end_of_column_promises(Cycles worthwhile) const {
  const auto has_launch = [](const MemcpyRow& each) { return each.has_only_a_launch(); };
  Cycles end = kNever;
  for (const Pe& each : pes_) {
    end = std::min(end, each.stays_in_column_until());
    if (end < worthwhile) {
      return {};
    }
  }
  return has_pes() && std::ranges::all_of(rows_, has_launch) ? end : Cycles{};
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

// Short columns go a few at a time, because neighbors in a row share cache lines.
void Wafer::run_columns(Cycles due, Cycles end) {
  constexpr int kTilesPerStrip = 128;
  const int width = forced_block_side_.value_or(std::max(1, kTilesPerStrip / size().height));
  run_in_strips(
      engine_.wheel, due, end, static_cast<int>(ceil_div(size().width, width)),
      [&](ActorId actor) { return engine_.ids.place_of(actor).x / width; },
      [&](Wheel::Batch batch) { serve(batch); },
      [&](int /*strip*/) {
        report_progress(due);
        return false;
      });
}

}  // namespace wafersim

// Running rows or columns apart, for as long as the PEs have promised to stay in them.
#include <algorithm>
#include <bit>

#include "models/engine/strips.hpp"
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

template <Leg Earlier>
bool is_past(const Pe& pe) {
  return pe.host_agent().leg() > Earlier;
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
  } else if (can_run_to_rest_on(Promise::kColumn) && bar(kAlongRow, due)) {
    if (can_run_ahead_on(Promise::kColumnRoutes)) {
      let_wavelets_flow(due);
    }
    engine_.undisturbed_until = engine_.flows_until = engine_.flows ? horizon : Cycles{};
    // Nothing that a PE does once it has turned to its row can reach the work of a column.
    run_to_rest(due, horizon, column_strip(),
                [](const Pe& each) { return is_for_row(each.host_agent().promise()); });
    end_flow();
  } else {
    if (is_last && can_run_ahead_on(Promise::kOwnLinks)) {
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

bool Wafer::sets_aside(ActorId actor, Cycles now) {
  const std::size_t tile = number(actor) / 2;
  const bool is_aside =
      is_aside_ != nullptr && ActorIds::is_pe(actor) && tile < pes_.size() && is_aside_(pes_[tile]);
  if (is_aside) {
    aside_.push_back({actor, now});
  }
  return is_aside;
}

// Runs the strip's next cycle, and many more if it can sprint.
void Wafer::run_strip(Coord corner, Size size, Cycles cycle) {
  if (cycle < engine_.undisturbed_until && !fault_ && steps_ >= next_sprint_ &&
      !row(corner.y).is_done()) {
    sprint(corner, size, cycle);
    return;
  }
  Wheel& wheel = engine_.wheel;
  wheel.run(cycle, [&](Wheel::Batch batch) {
    for (const unsigned place :
         EachBit{is_aside_ != nullptr ? wheel.due_in(batch) & ActorIds::kPes : 0}) {
      if (sets_aside(batch.actor(place), cycle)) {
        wheel.cancel(batch, place);
      }
    }
    serve(batch);
  });
}

void Wafer::run_rows(Cycles due, Cycles end) {
  run_in_strips(
      engine_.wheel, due, end, size().height,
      [&](ActorId actor) { return engine_.ids.place_of(actor).y; },
      [&](int y, Cycles cycle) { run_strip({0, y}, {size().width, 1}, cycle); },
      [&](int y) {
        report_progress(due, y, size().height);
        return row(y).is_done();
      });
}

// Short columns go a few at a time, because neighbors in a row share cache lines.
Size Wafer::column_strip() const {
  constexpr int kTilesPerStrip = 128;
  return {forced_block_side_.value_or(std::max(1, kTilesPerStrip / size().height)), size().height};
}

// While wavelets flow: runs all that is left of the PEs' legs along rows, and then along columns.
// Some may be in a later leg already, whose wavelets wait until time has gone back to `due`.
bool Wafer::run_legs(Cycles due, Cycles horizon) {
  const auto leg_of = [](const Pe& each) { return each.host_agent().leg(); };
  // A route that took no time to write would be open before its PE could be put aside.
  if (horizon < clock_.last_cycle() || config().pe.costs.route_write == 0_cycles ||
      std::ranges::find(pes_, Leg::kNone, leg_of) != pes_.end() ||
      std::ranges::all_of(pes_, is_past<Leg::kColumn>)) {
    return false;
  }
  const auto look_afresh = [&] { for_each_tile([&](Coord at) { router(at).look_afresh(due); }); };
  const auto run_leg = [&](PortSet barred, Size strip, bool (*is_aside)(const Pe&)) {
    look_afresh();
    engine_.barred_ports = barred;
    aside_.push_back({engine_.ids.router({}), due});
    return run_to_rest(due, horizon, strip, is_aside);
  };
  engine_.flows_until = horizon;
  engine_.runs_a_leg = true;
  if (run_leg(kAlongColumn, {size().width, 1}, is_past<Leg::kRow>) &&
      run_leg(kAlongRow, column_strip(), is_past<Leg::kColumn>)) {
    look_afresh();
  }
  engine_.runs_a_leg = false;
  return true;
}

// Runs each strip of rows or of columns until nothing moves in it, but for the PEs that are put
// aside. Time then goes back for those. Returns false if it has not, as after a hang or a fault.
bool Wafer::run_to_rest(Cycles due, Cycles horizon, Size strip, bool (*is_aside)(const Pe&)) {
  const Size strips{static_cast<int>(ceil_div(size().width, strip.width)),
                    size().height / strip.height};
  is_aside_ = is_aside;
  run_in_strips(
      engine_.wheel, due, horizon, static_cast<int>(strips.area()),
      [&](ActorId actor) {
        const Coord at = engine_.ids.place_of(actor);
        return strips.index({at.x / strip.width, at.y / strip.height});
      },
      [&](int index, Cycles cycle) {
        const Coord place = strips.coord(static_cast<std::size_t>(index));
        const Coord corner{place.x * strip.width, place.y * strip.height};
        run_strip(corner, {std::min(strip.width, size().width - corner.x), strip.height}, cycle);
      },
      [&](int index) {
        report_progress(due, index, strips.area());
        return fault_ != nullptr;
      });
  is_aside_ = nullptr;
  engine_.undisturbed_until = {};
  const std::vector<Wheel::Due> aside = std::exchange(aside_, {});
  if (fault_ || aside.empty() || !std::ranges::all_of(pes_, is_aside)) {
    return false;
  }
  engine_.wheel.go_back(aside);
  return true;
}

}  // namespace wafersim

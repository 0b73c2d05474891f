// Running rows or columns apart, for as long as the PEs have promised to stay in them.
#include <algorithm>
#include <iterator>

#include "models/engine/strips.hpp"
#include "models/wafer.hpp"

namespace wafersim {
namespace {

template <Leg Earlier>
bool is_past(const Pe& pe) {
  return pe.host_agent().leg() > Earlier;
}

// For wavelets that are known not to flow before `until`, so that no earlier step moves them.
void hold_wavelets(const Router& router, Cycles until) {
  for (Lane* lane : router.lanes()) {
    if (lane->head().arrival() < until) {
      lane->replace_front(lane->front(), until);
    }
  }
}

}  // namespace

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

// Nothing that a PE does once it has turned to its row can reach the work of a column.
void Wafer::run_columns(Cycles due, Cycles horizon) {
  engine_.undisturbed_until = engine_.flows_until = engine_.flows ? horizon : Cycles{};
  run_to_rest(due, horizon, column_strip(),
              [](const Pe& each) { return is_for_row(each.host_agent().promise()); });
  end_flow();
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
    // Time goes back to the first wake-up that was put aside, and any router will do for that.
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
// aside, or until it meets the limit. Time then goes back for those PEs. Returns false if it has
// not, as after a hang or a fault.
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
  std::vector<Wheel::Due> due_again = std::exchange(aside_, {});
  const bool met_limit = engine_.wheel.next_due() != kNever;
  if (fault_ || due_again.empty() || !(met_limit || std::ranges::all_of(pes_, is_aside))) {
    return false;
  }
  if (met_limit) {
    for (const Router& each : routers_) {
      hold_wavelets(each, horizon);
    }
    std::ranges::copy(engine_.wheel.take_all(), std::back_inserter(due_again));
  }
  engine_.wheel.go_back(due_again);
  return true;
}

}  // namespace wafersim

// Starting and ending the two ways in which a wafer with PEs works ahead of time: flows and
// sprints.
#include <algorithm>

#include "models/sprint.hpp"
#include "models/wafer.hpp"

namespace wafersim {

void Wafer::let_wavelets_flow(Cycles now) {
  for (Router& each : routers_) {
    for (const Port port : each.piped_ports()) {
      pipes_->settle(each.at(), port, now);
    }
    each.prepare_to_flow();
  }
  ripples_.emplace(engine_, routers_, engine_.wheel);
  engine_.flows = true;
  first_rare_ = {};
}

void Wafer::end_flow() {
  engine_.flows = false;
  first_rare_ = fault_ ? ActorId{} : engine_.ids.row(0);
}

void Wafer::sprint(Coord corner, Size size, Cycles cycle) {
  // Stopping after this long keeps the progress line moving.
  constexpr Cycles kLongestSprint{1 << 18};
  const auto [steps, gave_up, exception, actor, when] =
      Sprint(engine_, pes_, routers_, corner, size, is_aside_)
          .run(cycle, std::min(engine_.undisturbed_until, cycle + kLongestSprint),
               [this](ActorId other, Cycles now) {
                 return sets_aside(other, now) ? kNever : step_rarely(other, now);
               });
  // Beginning and ending a sprint costs about this many steps.
  const std::int64_t cost = 4 * (size.area() + 4);
  steps_ += steps;
  next_sprint_ = steps_ + (gave_up && steps < 4 * cost ? 4 * cost : 0);
  try {
    if (exception) {
      std::rethrow_exception(exception);
    }
  } catch (const std::bad_alloc&) {
    note_lack_of_memory();
  } catch (...) {
    note_fault(actor, when);
  }
}

}  // namespace wafersim

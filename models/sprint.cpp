#include "models/sprint.hpp"

#include <algorithm>

#include "models/engine/processor.hpp"
#include "models/pe/pe_step.hpp"

namespace wafersim {
namespace {

// The bits of Sprint::rows_per_tile_ below its point.
constexpr unsigned kFraction = 44;
constexpr ActorId kNoPe{~0U};

}  // namespace

Sprint::Sprint(Engine& engine, std::span<Pe> pes, std::span<Router> routers, Coord corner,
               Size size, IsAside is_aside)
    : engine_(engine),
      is_aside_(is_aside),
      first_tile_(engine.ids.core.index(corner)),
      rows_per_tile_(ceil_div(std::int64_t{1} << kFraction, engine.ids.core.width)),
      gap_(static_cast<std::size_t>(engine.ids.core.width - size.width)),
      nodes_(static_cast<std::size_t>(size.area())),
      ripples_(engine, routers, runners_) {
  for_each_coord(size, [&](Coord offset) {
    const std::size_t tile = first_tile_ + engine.ids.core.index(offset);
    nodes_[size.index(offset)].pe = &pes[tile];
  });
}

[[gnu::always_inline]] inline std::size_t Sprint::place_of(ActorId actor) const {
  const std::size_t distance = (number(actor) / 2) - first_tile_;
  return distance - (((distance * rows_per_tile_) >> kFraction) * gap_);
}

// What is beyond the agenda's reach waits on the wheel.
[[gnu::always_inline]] inline void Sprint::schedule(Node& node, Cycles when) {
  if (when - now_ < Agenda::kReach) [[likely]] {
    agenda_.move(node, when);
    return;
  }
  Agenda::remove(node);
  if (when < kNever) [[unlikely]] {
    // The PE that wakes this one may have taken the wheel's time even further ahead.
    engine_.wheel.set_now(now_);
    engine_.wheel.wake_rarely(node.pe->core().id, when);
  }
}

[[gnu::always_inline]] inline Cycles Sprint::due_of(const Node& node) {
  return later_of(node.runner.free(), earlier_of(node.task, node.runner.next_word()));
}

[[gnu::always_inline]] inline void Sprint::Runners::wake(ActorId pe, Bits parts, Cycles /*when*/) {
  Node& node = sprint.nodes_[sprint.place_of(pe)];
  node.runner.notice(pe, parts);
  sprint.schedule(node, later_of(sprint.now_, due_of(node)));
}

// Returns false if the sprint cannot go on with this PE.
bool Sprint::join(Node& node) {
  return (is_aside_ != nullptr && is_aside_(*node.pe)) || node.pe->lend_threads(node.runner);
}

bool Sprint::begin() {
  const auto is_inert = [](const Node& node) { return node.pe->ramp().router().is_empty(); };
  if (!engine_.flows && !std::ranges::all_of(nodes_, is_inert)) {
    return false;
  }
  for (Node& node : nodes_) {
    if (!join(node)) {
      return false;
    }
    if (node.pe->has_lent_threads()) {
      node.task = node.pe->next_task();
      schedule(node, std::max(now_, due_of(node)));
    }
  }
  return true;
}

// The PE goes on ahead of the others for as long as nothing that they have yet to do can matter.
[[gnu::always_inline]] inline void Sprint::step(Node& node) {
  Pe& pe = *node.pe;
  Runner& runner = node.runner;
  Cycles now = engine_.sprint_now = now_;
  do {
    if (node.task <= now) {
      engine_.wheel.set_now(now);
      if (!pe.run_task(now) && !step_in_full(node, now)) [[unlikely]] {
        return;
      }
    } else {
      runner.burst(pe.core(), ripples_, now, {.others = now_, .end = engine_.undisturbed_until});
    }
    node.task = pe.next_task();
    now = later_of(now, due_of(node));
  } while (now < ahead_until_ && runner.is_certain(now, now_));
  schedule(node, now);
}

// Lets the PE itself end its main thread's turn. Returns whether it takes part again.
[[gnu::noinline]] bool Sprint::step_in_full(Node& node, Cycles now) {
  node.pe->take_threads_back();
  node.pe->run_main(now);
  outcome_.gave_up = !join(node);
  if (outcome_.gave_up || node.pe->host_agent().row_is_done()) {
    ahead_until_ = end_ = now_;
  }
  if (!node.pe->has_lent_threads()) {
    schedule(node, kNever);
    engine_.wheel.wake(node.pe->core().id, now);
  }
  return node.pe->has_lent_threads();
}

[[gnu::noinline]] void Sprint::serve_wheel(const StepOther& step_other) {
  Wheel& wheel = engine_.wheel;
  wheel.run(now_, [&](Wheel::Batch batch) {
    wheel.step_each(batch, [&](ActorId actor, Cycles now) {
      if (actor >= engine_.ids.row(0)) {
        return step_other(actor, now);
      }
      if (!ActorIds::is_pe(actor) && engine_.flows) {
        ripples_.stir(actor);
      } else if (Node& node = nodes_[place_of(actor)];
                 actor == node.pe->core().id && node.pe->has_lent_threads()) {
        schedule(node, std::max(now, due_of(node)));
      } else {
        return step_other(actor, now);
      }
      return kNever;
    });
  });
}

void Sprint::note_exception(ActorId actor) {
  outcome_.exception = std::current_exception();
  outcome_.actor = actor;
  outcome_.when = engine_.wheel.now();
}

WAFERSIM_FOR_EACH_PROCESSOR void Sprint::flow() {
  try {
    ripples_.run();
  } catch (...) {
    note_exception(kNoPe);
  }
}

// Does all but the steps of PEs, up to the next of those. Returns false if there is none.
[[gnu::noinline]] bool Sprint::move_on(const StepOther& step_other) {
  Wheel& wheel = engine_.wheel;
  wheel.turn_to(now_);
  while (!outcome_.exception) {
    if (!ripples_.is_still()) {
      flow();
      continue;
    }
    if (wheel.soonest() <= now_) {
      wheel.recount();
    }
    const Cycles next = agenda_.next_due(now_, wheel.soonest());
    if (next >= end_) {
      return false;
    }
    now_ = next;
    wheel.turn_to(next);
    if (wheel.soonest() > next) {
      return true;
    }
    serve_wheel(step_other);
  }
  return false;
}

WAFERSIM_FOR_EACH_PROCESSOR void Sprint::run_cycles(const StepOther& step_other) {
  const Node* node = nullptr;
  try {
    for (;;) {
      const Cycles stop = earlier_of(end_, engine_.wheel.soonest());
      if (const Cycles next = ripples_.is_still() ? agenda_.next_due(now_, stop) : stop;
          next < stop) [[likely]] {
        now_ = next;
      } else if (node = nullptr; !move_on(step_other)) {
        return;
      }
      auto& first = static_cast<Node&>(agenda_.first(now_));
      node = &first;
      ++outcome_.steps;
      step(first);
    }
  } catch (...) {
    note_exception(node != nullptr ? node->pe->core().id : kNoPe);
  }
}

void Sprint::finish() {
  Wheel& wheel = engine_.wheel;
  wheel.turn_to(now_);
  engine_.sprint_now = kNever;
  for (Node& node : nodes_) {
    if (node.pe->has_lent_threads()) {
      wheel.wake(node.pe->core().id, std::max(now_, due_of(node)));
      node.pe->take_threads_back();
    }
  }
}

Sprint::Outcome Sprint::run(Cycles first, Cycles end, const StepOther& step_other) {
  now_ = first;
  end_ = end;
  // A task that binds a queue changes at once what a router can do.
  ahead_until_ = engine_.flows ? Cycles{} : end;
  engine_.wheel.turn_to(first);
  engine_.wheel.recount();
  outcome_.gave_up = !begin();
  if (!outcome_.gave_up) {
    run_cycles(step_other);
  }
  finish();
  return outcome_;
}

}  // namespace wafersim

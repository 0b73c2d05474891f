// A PE's step in the common case, which the wafer's loop takes in whole: a plain thread moves one
// word, while the main thread is busy or has nothing to do.
#pragma once

#include "models/fabric/router_step.hpp"
#include "models/pe/pe.hpp"

namespace wafersim {

[[gnu::always_inline]] inline Cycles Pe::step(const Turn& turn) {
  const bool main_is_called = (turn.awake & bit(kMainThreadBit)) != 0;
  if ((main_is_called && core_.main_free <= turn.now) || datapath_.leased() || host_.copying())
      [[unlikely]] {
    return step_in_full(turn.now);
  }
  return datapath_.step(turn, core_, main_is_called ? core_.main_free : kNever, false);
}

[[gnu::always_inline]] inline TaskId Pe::switch_task(const Candidates& ready, Cycles now) {
  core_.main_free = now + costs().task_switch;
  return core_.tasks.pick(ready.tasks, ready.high_priority);
}

[[gnu::always_inline]] inline void Pe::count_run(Cycles now) {
  if (++runs_ >= core_.engine.config.limits.spin) [[unlikely]] {
    check_for_spin(now);
  }
}

[[gnu::always_inline]] inline bool Pe::run_task(Cycles now) {
  if (resume_) [[unlikely]] {
    return false;
  }
  const TaskId task = switch_task({core_.tasks.runnable(), core_.program->high_priority()}, now);
  if (Task body = core_.program->task(task).body(*this, 0); !body.done()) [[unlikely]] {
    start_coroutine(std::move(body));
  }
  count_run(now);
  return runner_ != nullptr && core_.main_free > now;
}

[[gnu::always_inline]] inline void Pe::prefetch_state(Reach reach) const {
  if (reach == Reach::kItself) {
    prefetch_beyond<sc_module>(*this);
    return;
  }
  if (const Thread* thread = datapath_.next_thread(core_.awake())) {
    thread->prefetch_state(reach);
  }
  if (reach == Reach::kOnePointer) {
    core_.memory.prefetch_table();
  }
  // A task in the middle of a launch is likely to start an operation.
  if (core_.tasks.runnable() != 0) {
    ramp_.prefetch_lists();
    ramp_.router().prefetch_state(static_cast<Reach>(number(reach) - 1), ~Bits{0});
  }
}

}  // namespace wafersim

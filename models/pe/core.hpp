// The state that all parts of one PE share.
#pragma once

#include <string>
#include <string_view>

#include "models/engine/engine.hpp"
#include "models/fabric/queue.hpp"
#include "models/pe/memory.hpp"
#include "models/pe/task_picker.hpp"

namespace wafersim {

struct PeCore {
  [[noreturn]] void fault(std::string_view what) const { engine.fault(at, what); }
  [[nodiscard]] const PeConfig& config() const { return engine.config.pe; }
  [[nodiscard]] Cycles now() const { return engine.wheel.now(); }

  [[nodiscard]] Bits& awake() const { return engine.wheel.awake(id); }
  [[nodiscard]] bool main_is_called() const { return (awake() & bit(kMainThreadBit)) != 0; }
  // Has the main thread look for a task to run, once it is free.
  void call_main() const { awake() |= bit(kMainThreadBit); }

  [[gnu::always_inline]] void check_local_task(TaskId task) const {
    if (!program->is_local(task)) {
      refuse_activation(task);
    }
  }
  [[noreturn, gnu::cold, gnu::noinline]] void refuse_activation(TaskId task) const {
    fault("task id " + std::to_string(number(task)) + " is activated, but is no local task");
  }

  void note_computation() const {
    if (engine.last_computation < main_free) [[unlikely]] {
      engine.last_computation = main_free;
    }
  }
  // The PE is busy from now on, for at least `cycles`.
  [[gnu::always_inline]] void note_busy(Gap gap, Cycles cycles) const {
    note_computation();
    if (engine.instruments) [[unlikely]] {
      engine.instruments->meter(at).busy(gap, now(), std::max(main_free, now() + cycles));
    }
  }

  // Another thread takes the datapath for `cycles`, which a computing main thread has to make up.
  void delay_main(Cycles from, Cycles cycles) { main_free += main_free > from ? cycles : Cycles{}; }

  Coord at;
  const Program* program = nullptr;
  TaskPicker tasks{};
  Memory memory{};
  // What every step reads comes last, next to the datapath.
  Engine& engine;
  ActorId id{};
  // Task code takes effect at once and pays afterwards: this is when the main thread has paid.
  Cycles main_free{};
};

}  // namespace wafersim

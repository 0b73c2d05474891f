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
  // The bit of `inbox.awake` for everything but the threads.
  static constexpr unsigned kNoThread = 63;

  [[noreturn]] void fault(std::string_view what) const { engine.fault(at, what); }
  [[nodiscard]] const PeConfig& config() const { return engine.config.pe; }
  [[nodiscard]] Cycles now() const { return engine.wheel.now(); }

  void check_local_task(TaskId task) const {
    if (number(task) >= kTaskIds || program->task(task).kind != Program::TaskKind::kLocal) {
      fault("task id " + std::to_string(number(task)) + " is activated, but is no local task");
    }
  }

  // The PE is busy from now on, for at least `cycles`.
  void note_busy(Gap gap, Cycles cycles) const {
    engine.last_computation = std::max(engine.last_computation, main_free);
    if (engine.instruments) [[unlikely]] {
      engine.instruments->meter(at).busy(gap, now(), std::max(main_free, now() + cycles));
    }
  }

  // Another thread takes the datapath for `cycles`, which a computing main thread has to make up.
  void delay_main(Cycles cycles) {
    if (main_free > now()) {
      main_free += cycles;
    }
  }

  Engine& engine;
  Coord at;
  Inbox inbox;
  const Program* program = nullptr;
  // Task code takes effect at once and pays afterwards: this is when the main thread has paid.
  Cycles main_free{};
  TaskPicker tasks{};
  Memory memory{};
};

}  // namespace wafersim

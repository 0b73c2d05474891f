// What a PE's tasks can call.
#include "models/pe/pe.hpp"

#include <fmt/core.h>

namespace wafersim {

Pe::Pe(const sc_core::sc_module_name& name, Engine& engine, Coord at, Router& router,
       MemcpyRow& row)
    : sc_module(name),
      ramp_(core_, router, row.outlets()),
      core_{.at = at, .engine = engine, .id = engine.ids.pe(at)},
      datapath_(core_),
      host_(core_, row),
      decoder_(core_, ramp_, datapath_),
      counter_(
          mix(mix(static_cast<std::uint64_t>(engine.config.seed)) + engine.ids.core.index(at))),
      generator_(static_cast<std::uint64_t>(engine.config.seed)) {}

void Pe::load_program(const Program& program) {
  if (core_.program != nullptr) {
    fault("it is given a second program");
  }
  if (program.objection()) {
    fault(*program.objection());
  }
  core_.program = &program;
  hears_teardown_ = !program.teardown_handlers().empty();
  core_.memory.load(program, core_.engine.arena);
  core_.tasks = {program.activated(), program.blocked()};
  for (const unsigned task : EachBit{program.activated()}) {
    core_.check_local_task(static_cast<TaskId>(task));
  }
  for (const auto& [color, queue] : program.inputs()) {
    ramp_.input(color, queue);
  }
  if (program.activated() != 0 || listens()) {
    core_.engine.wheel.wake(core_.id, bit(kMainThreadBit), {});
  }
}

void Pe::start_thread(const Instruction& instruction, const Async& async) {
  take_threads_back();
  decoder_.issue(instruction, async);
}

Pe::Wait Pe::wait() {
  take_threads_back();
  // Stopping now and then lets a limit on cycles end a task that never does.
  constexpr Cycles kLongestRunAhead{1 << 20};
  const Cycles debt = core_.main_free - core_.now();
  const bool alone = datapath_.idle() && !host_.copying();
  return {*this, !datapath_.holds_main() && debt <= (alone ? kLongestRunAhead : Cycles{})};
}

std::size_t Pe::checked(ArrayRef array, std::int64_t index, int size) const {
  if (index < 0 || index >= size) {
    fault(fmt::format("element {} of array {} is out of bounds; it has {}", index,
                      core_.program->array(array.id).name, size));
  }
  return static_cast<std::size_t>(index);
}

std::size_t Pe::access(ArrayRef array, int index, int size) {
  charge(costs().memory_access);
  return checked(array, index, size);
}

void Pe::check_task(TaskId task) const {
  if (number(task) >= kTaskIds) {
    fault(fmt::format("task id {} does not exist; the last is {}", number(task), kTaskIds - 1));
  }
}

void Pe::activate(TaskId task) {
  core_.check_local_task(task);
  core_.tasks.activate(task);
  charge(costs().task_control);
}

void Pe::block(TaskId task) {
  check_task(task);
  core_.tasks.block(task);
  charge(costs().task_control);
}

void Pe::unblock(TaskId task) {
  take_threads_back();
  check_task(task);
  core_.tasks.unblock(task);
  charge(costs().task_control);
}

void Pe::promise_to_stay_in_column() {
  // A data task would take wavelets from any side.
  if (!listens()) {
    host_.make(Promise::kColumn);
  }
}

void Pe::promise_to_keep_column_routes() {
  if (!listens()) {
    host_.make(Promise::kColumnRoutes);
  }
}

void Pe::promise_to_stay_in_row() {
  take_threads_back();
  if (is_for_column(host_.promise()) && (!datapath_.idle() || listens())) {
    fault("it turns from its column to its row while an operation or a data task is live");
  }
  host_.make(Promise::kRow);
}

void Pe::promise_to_talk_to_row_neighbors() {
  promise_to_stay_in_row();
  host_.make(Promise::kRowNeighbors);
}

void Pe::promise_to_leave_the_row_alone() {
  promise_to_stay_in_row();
  host_.make(Promise::kRowAlone);
}

void Pe::promise_to_go_in_legs() {
  if (!listens()) {
    host_.promise_legs();
  }
}

void Pe::unblock_cmd_stream() {
  take_threads_back();
  if (is_for_column(host_.promise())) {
    fault("it unblocks the command stream while it has promised to stay in its column");
  }
  if (host_.leg() == Leg::kRow || host_.leg() == Leg::kColumn) {
    fault("it unblocks the command stream before the last leg that it has promised");
  }
  if (host_.promise() == Promise::kRowAlone && !datapath_.idle()) {
    fault(
        "it unblocks the command stream with an operation live, although it has promised to leave "
        "its row alone");
  }
  charge(costs().task_control);
  host_.end_launch();
  // On a large wafer other PEs have yet to begin, and can use the memory of its idle queues.
  if (datapath_.take_note_of_long_receive()) {
    for (InputQueue* input : ramp_.inputs()) {
      input->trim(core_.engine.shared_now());
    }
  }
}

// The router sees a write at once, so these never run ahead.
Task Pe::set_color_config(Color color, ColorConfig config) {
  charge(costs().route_write);
  co_await Wait{*this, core_.main_free <= core_.now()};
  core_.engine.check_routable(at(), color);
  ramp_.router().configure(color, config);
}

Task Pe::leave_teardown(Color color) {
  charge(costs().route_write);
  co_await Wait{*this, core_.main_free <= core_.now()};
  ramp_.router().leave_teardown(color);
}

Timestamp Pe::timestamp() {
  const Timestamp reading = counter_.read(core_.main_free);
  charge(costs().timestamp);
  return reading;
}

}  // namespace wafersim

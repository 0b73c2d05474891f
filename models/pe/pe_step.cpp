// One cycle of a PE: the main thread picks and runs tasks, and then the datapath moves one element.
#include "models/pe/pe_step.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "models/fabric/control.hpp"

namespace wafersim {

[[gnu::always_inline]] inline Pe::Candidates Pe::candidates(Cycles now) {
  Candidates result{.tasks = core_.tasks.runnable(),
                    .high_priority = core_.program->high_priority()};
  result.offer(kCommandTask, host_.command_due(), now);
  result.offer(kTeardownTask, teardown_due(), now);
  if (listens()) {
    offer_wavelets(result, now);
  }
  return result;
}

[[gnu::always_inline]] inline Cycles Pe::main_due(Cycles now) {
  if (datapath_.holds_main()) {
    return kNever;
  }
  if (resume_) {
    return core_.main_free;
  }
  const Candidates ready = candidates(now);
  return std::max(core_.main_free, ready.tasks != 0 ? now : ready.next_look);
}

Cycles Pe::step_in_full(Cycles now) {
  if (now < datapath_.burst_end()) {
    return datapath_.burst_end();
  }
  if (datapath_.leased()) {
    const Cycles main = datapath_.lease_delays_main() ? kNever : main_due(now);
    if (const auto review = main > now ? datapath_.renew_lease(now) : std::nullopt) {
      return std::min(main, *review);
    }
    datapath_.end_lease(now);
  }
  if (host_.copying()) {
    host_.catch_up(now, true);
  }
  Cycles next_look = kNever;
  if (core_.main_is_called()) {
    next_look = core_.main_free > now ? core_.main_free : run_main(now);
  }
  // A word of the host's copy goes ahead of every thread.
  bool datapath_taken = false;
  if (host_.copying()) {
    datapath_taken = host_.step(now, ramp_);
    next_look = main_due(now);
  }
  if (!datapath_.idle()) {
    const Turn turn{core_.engine, core_.awake(), now};
    next_look = datapath_taken ? now : datapath_.step(turn, core_, next_look, host_.copying());
  }
  return host_.copying() ? std::min(next_look, host_.next_look(now, ramp_, datapath_.free()))
                         : next_look;
}

bool Pe::lend_threads(Runner& runner) {
  // Only its own threads may call its main thread. After its launch, the host's next command can.
  const bool is_at_rest = datapath_.idle() && next_task() == kNever;
  const bool is_left_alone =
      !listens() && teardown_due() == kNever && (host_.job() != nullptr || is_at_rest);
  runner_ = is_left_alone && runner.take_over(core_, ramp_, datapath_) ? &runner : nullptr;
  return runner_ != nullptr;
}

void Pe::settle(Cycles now) {
  if (datapath_.leased()) {
    datapath_.end_lease(now);
    core_.engine.wheel.wake(core_.id, now);
  }
  if (host_.copying()) {
    host_.catch_up(now - 1_cycles, false);
  }
  datapath_.note_activity();
}

void Pe::report(Statistics& statistics, Cycles end) {
  Instruments& instruments = *core_.engine.instruments;
  PeMeter& meter = instruments.meter(at());
  Gap gap = main_gap();
  for (const auto& thread : datapath_.threads()) {
    thread->trace(core_, end);
    if (!host_.copying() && thread->hindrance(end, end) == &PeCycles::blocked) {
      gap = &PeCycles::blocked;
    }
  }
  if (host_.copying()) {
    host_.trace(end);
  }
  if (!running_.done()) {
    instruments.record(TaskSpan{at(), meter.task, meter.task_start, end});
  }
  statistics.pes.push_back(meter.close(gap, end));
}

Gap Pe::main_gap() const {
  return datapath_.idle() && !host_.copying() ? &PeCycles::idle : &PeCycles::waiting;
}

Cycles Pe::run_main(Cycles now) {
  Instruments* const instruments = core_.engine.instruments.get();
  while (core_.main_free <= now && !datapath_.holds_main()) {
    const Gap gap = instruments != nullptr ? main_gap() : nullptr;
    if (resume_) {
      core_.main_free = now;
      std::exchange(resume_, {}).resume();
    } else {
      const Candidates ready = candidates(now);
      if (ready.tasks == 0) {
        break;
      }
      const TaskId task = switch_task(ready, now);
      if (instruments != nullptr) [[unlikely]] {
        instruments->meter(at()).task = task;
        instruments->meter(at()).task_start = now;
      }
      running_ = enter(task, now);
      running_.start();
    }
    core_.note_busy(gap, {});
    if (instruments != nullptr && running_.done()) [[unlikely]] {
      const PeMeter& meter = instruments->meter(at());
      instruments->record(TaskSpan{at(), meter.task, meter.task_start, core_.main_free});
    }
    if (running_.done()) {
      running_ = {};
    }
    count_run(now);
  }
  const Cycles due = main_due(now);
  core_.awake() &= due == kNever ? ~bit(kMainThreadBit) : ~Bits{0};
  return due;
}

[[gnu::noinline]] void Pe::start_coroutine(Task body) {
  body.start();
  if (!body.done()) {
    running_ = std::move(body);
  }
}

void Pe::check_for_spin(Cycles now) {
  take_threads_back();
  if (core_.engine.last_movement < runs_since_) {
    throw LimitReached(fmt::format(
        "PE ({}, {}) has run tasks {} times since cycle {} while no wavelet or host command moved "
        "(limits.spin); a task that waits should block",
        at().x, at().y, runs_, runs_since_.count()));
  }
  runs_ = 0;
  runs_since_ = now;
}

// The task that the queue's front wavelet would run, unless something blocks it.
std::optional<TaskId> Pe::task_for(InputQueue& input) const {
  if (core_.tasks.is_blocked(input.data_task)) {
    return std::nullopt;
  }
  const Wavelet front = input.upcoming();
  if (!front.is_control()) {
    return core_.program->task(input.data_task).kind == Program::TaskKind::kData
               ? std::optional{input.data_task}
               : std::nullopt;
  }
  const auto task =
      static_cast<TaskId>(ControlWord{front.payload()}.task_id().value_or(number(kNoTask)));
  const bool bound = core_.program->task(task).kind == Program::TaskKind::kControl;
  return bound && core_.tasks.is_blocked(task) ? std::nullopt : std::optional{task};
}

void Pe::offer_wavelets(Candidates& result, Cycles now) {
  const Bits high_priority = core_.program->high_priority();
  for (InputQueue* input : ramp_.inputs()) {
    if (input->being_read || core_.tasks.is_blocked(input->data_task)) {
      continue;
    }
    input->alert(kMainThreadBit);
    const Cycles arrival = input->arrival(now);
    if (const auto task = arrival != kNever ? task_for(*input) : std::nullopt) {
      result.offer(*task, arrival, now);
      // A control task also has the priority of the color that carries it.
      if ((high_priority & bit(number(input->data_task))) != 0 && arrival <= now) {
        result.high_priority |= bit(number(*task));
      }
    }
  }
}

Task Pe::enter(TaskId task, Cycles now) {
  for (InputQueue* input : ramp_.inputs().first(listens() ? ramp_.inputs().size() : 0)) {
    if (!input->being_read && input->arrival(now) <= now && task_for(*input) == task) {
      return enter_wavelet_task(task, *input, now);
    }
  }
  if (task == kCommandTask) {
    return serve_command();
  }
  return task == kTeardownTask ? serve_teardowns() : core_.program->task(task).body(*this, 0);
}

Task Pe::enter_wavelet_task(TaskId task, InputQueue& input, Cycles now) {
  const Program::TaskInfo& info = core_.program->task(task);
  const Wavelet wavelet = input.front();
  const Word word = input.take(core_.engine, now);
  core_.engine.note_movement(now);
  if (!wavelet.is_control()) {
    return info.body(*this, word);
  }
  if (task == kNoTask) {
    return {};
  }
  if (info.kind != Program::TaskKind::kControl) {
    fault(fmt::format("a control wavelet on color {} names task id {}, which is no control task",
                      number(input.color), number(task)));
  }
  return info.body(*this, ControlWord{word}.argument());
}

Task Pe::serve_command() {
  const Command& command = host_.take_command();
  co_await spend(costs().command);
  if (command.kind == CommandKind::kLaunch) {
    co_await core_.program->find_export(command.symbol)->function(*this, command.arguments);
  } else {
    host_.begin_copy();
  }
}

Task Pe::serve_teardowns() {
  const auto& handlers = core_.program->teardown_handlers();
  core_.awake() &= ~bit(kTeardownBit);
  for (const unsigned color : EachBit{ramp_.router().take_teardowns()}) {
    if (const auto handler = handlers.find(static_cast<Color>(color)); handler != handlers.end()) {
      co_await handler->second(*this);
    }
  }
}

}  // namespace wafersim

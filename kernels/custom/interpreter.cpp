#include "kernels/custom/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "models/wafer.hpp"

namespace wafersim::custom {
namespace {

TaskId task_for(std::size_t slot) { return static_cast<TaskId>(number(kFirstTask) + slot); }

// Not a coroutine, so that a waiting PE's frame holds no instruction.
Pe::Wait compute_piece(Pe& pe, const Binary& binary, const Compute& compute, int length) {
  const MemoryDsd result = binary.buffers[compute.buffer].dsd(0, length);
  const MemoryDsd operand = binary.vector.dsd(1, length);
  return pe.run(info_of(compute.op).sources == 2 ? Instruction{compute.op, result, result, operand}
                                                 : Instruction{compute.op, result, operand});
}

}  // namespace

Interpreter::Interpreter(Wafer& wafer, const Wiring& wiring, Binaries& binaries)
    : wiring_(wiring), size_(wafer.size()) {
  std::vector<Program*> programs;
  std::size_t patterns = 0;
  std::size_t counters = 0;
  for (Binary& binary : binaries.all) {
    Program& program = *programs.emplace_back(&wafer.add_program());
    binary.lay_out(program);
    bind(program, binary.plan);
    const auto pes = static_cast<std::size_t>(binary.pes);
    patterns += pes * binary.colors.size();
    counters += pes * (binary.plan.loop_depth + binary.plan.most_transfers);
  }
  patterns_.resize(patterns);
  counters_.resize(counters);
  load(wafer, binaries, programs);
}

void Interpreter::bind(Program& program, const Plan& plan) {
  program.export_function(kRunFunction, [this](Pe& pe) { return launch(pe, Command::kNextRun); });
  program.export_function(kFinishFunction, [this](Pe& pe) { return launch(pe, Command::kFinish); });
  for (std::size_t slot = 0; slot < plan.most_transfers; ++slot) {
    program.bind_local_task(task_for(slot), [this, slot](Pe& pe) { return resume(pe, slot); });
  }
}

void Interpreter::load(Wafer& wafer, const Binaries& binaries,
                       const std::vector<Program*>& programs) {
  Pattern* pattern = patterns_.data();
  std::int32_t* counter = counters_.data();
  states_.reserve(binaries.of_pe.size());
  for (const std::uint32_t id : binaries.of_pe) {
    const std::size_t index = states_.size();
    const Binary& binary = binaries.all[id];
    states_.push_back(
        {.index = index, .binary = &binary, .patterns = pattern, .counters = counter});
    for (std::size_t end = 0; end < binary.colors.size(); ++end) {
      *pattern++ = wiring_.pattern(index, end);
    }
    counter += binary.plan.loop_depth + binary.plan.most_transfers;

    wafer.load(size_.coord(index), *programs[id]);
  }
}

// A program that has unblocked early may still be running when the next launch arrives.
Task Interpreter::launch(Pe& pe, Command command) {
  State& state = state_of(pe);
  if (state.running) {
    state.command = command;
    return {};
  }
  if (command == Command::kFinish || state.binary->source == nullptr) {
    pe.unblock_cmd_stream();
    return {};
  }
  begin(pe, state);
  return walk(pe, state);
}

void Interpreter::begin(Pe& pe, State& state) {
  window_.open(pe);
  ++running_;
  state.running = true;
  state.step = 0;
  state.command = Command::kUnblock;
}

void Interpreter::end(Pe& pe, State& state) {
  window_.close(pe);
  last_end_ = std::max(last_end_, pe.true_time());
  --running_;
  state.running = false;
  if (state.command == Command::kNextRun) {
    begin(pe, state);
  } else if (state.command == Command::kFinish ||
             (state.command == Command::kUnblock && state.binary->source->unblocks_at_end)) {
    pe.unblock_cmd_stream();
  }
}

// Returns when the program ends or has to wait for transfers.
Task Interpreter::walk(Pe& pe, State& state) {
  const std::vector<Step>& steps = state.plan().steps;
  while (state.running) {
    if (state.step == steps.size()) {
      end(pe, state);
      continue;
    }
    if (const Step& step = steps[state.step]; step.kind == Step::Kind::kWork) {
      co_await work(pe, state);
      if (state.live_transfers > 0) {
        co_return;
      }
    } else {
      control(pe, state, step);
    }
    ++state.step;
  }
}

// Loops cost nothing, as if they were unrolled.
void Interpreter::control(Pe& pe, State& state, const Step& step) {
  if (step.kind == Step::Kind::kLoopStart) {
    state.counters[step.depth] = step.times;
  } else if (step.kind == Step::Kind::kLoopEnd) {
    if (--state.counters[step.depth] > 0) {
      state.step = static_cast<std::uint32_t>(step.start);
    }
  } else if (step.kind == Step::Kind::kMark) {
    mark(pe);
  } else if (step.kind == Step::Kind::kTimestamp) {
    mark(pe);
    std::ignore = pe.timestamp();
  } else if (state.command == Command::kUnblock) {
    state.command = Command::kNone;
    pe.unblock_cmd_stream();
  }
}

void Interpreter::mark(const Pe& pe) {
  Window& marks = marks_ ? *marks_ : marks_.emplace();
  marks.open(pe);
  marks.close(pe);
}

Task Interpreter::work(Pe& pe, State& state) {
  const Step& step = state.plan().steps[state.step];
  state.live_transfers = static_cast<std::uint8_t>(step.transfers.size());
  for (std::size_t slot = 0; slot < step.transfers.size(); ++slot) {
    state.words_left(slot) = step.transfers[slot].words;
    if (!step.transfers[slot].on_main) {
      start_piece(pe, state, slot);
    }
  }
  for (const Compute& compute : step.computes) {
    if (compute.length == 0) {
      co_await pe.spend(compute.cycles);
    }
    for (std::int32_t left = compute.length; left > 0; left -= state.plan().piece) {
      co_await compute_piece(pe, *state.binary, compute, std::min(left, state.plan().piece));
    }
  }
  if (state.due_on_main()) {
    co_await run_on_main(pe, state);
  }
}

Task Interpreter::run_on_main(Pe& pe, State& state) const {
  const auto run_piece = [&](std::size_t slot) { return pe.run(instruction(state, slot)); };
  while (const std::optional<std::size_t> slot = state.due_on_main()) {
    co_await run_piece(*slot);
    finish_piece(pe, state, *slot);
  }
}

Task Interpreter::resume(Pe& pe, std::size_t slot) {
  State& state = state_of(pe);
  finish_piece(pe, state, slot);
  if (state.words_left(slot) > 0) {
    start_piece(pe, state, slot);
  }
  if (state.due_on_main()) {
    co_await run_on_main(pe, state);
  }
  if (state.live_transfers == 0) {
    ++state.step;
    co_await walk(pe, state);
  }
}

std::int32_t Interpreter::State::piece(std::size_t slot) const {
  const Transfer& each = transfer(slot);
  // A stream needs no buffer, but on the main thread it has to keep step with those that do.
  const bool unbuffered = each.in && each.out && !each.on_main;
  std::int32_t words = std::min(words_left(slot), unbuffered ? kEndless - 1 : plan().piece);
  for (const std::optional<std::size_t> end : {each.in, each.out}) {
    words = end ? std::min(words, patterns[*end].run()) : words;
  }
  return words;
}

// No task runs while the main thread is held, so no other transfer can start its next piece. The
// main thread therefore keeps behind them all, or a ring of such PEs would hang.
std::optional<std::size_t> Interpreter::State::due_on_main() const {
  std::optional<std::size_t> main;
  std::int32_t main_reach = 0;
  std::int32_t first_restart = std::numeric_limits<std::int32_t>::max();
  for (std::size_t slot = 0; slot < plan().steps[step].transfers.size(); ++slot) {
    if (words_left(slot) == 0) {
      continue;
    }
    const Transfer& each = transfer(slot);
    const std::int32_t reach = each.words - words_left(slot) + piece(slot);
    if (each.on_main) {
      main = slot;
      main_reach = reach;
    } else if (reach < each.words) {
      first_restart = std::min(first_restart, reach);
    }
  }
  return main_reach <= first_restart ? main : std::nullopt;
}

// A stream turns the pattern of its input into that of its output, so a wrong word stays wrong
// until a receiver checks it.
Instruction Interpreter::instruction(const State& state, std::size_t slot) const {
  const Transfer& transfer = state.transfer(slot);
  const int words = state.piece(slot);
  const auto color = [&](std::size_t end) { return *wiring_.color(state.index, end); };
  const auto queue = [&](std::size_t end) { return *state.plan().queues[end]; };
  const Operand source = transfer.in
                             ? Operand{FabricIn{color(*transfer.in), queue(*transfer.in), words}}
                             : Operand{state.binary->vector.dsd(1, words)};
  if (!transfer.out) {
    return {.op = Op::kMov32,
            .dest = state.binary->buffers[transfer.buffer].dsd(0, words),
            .source0 = source,
            .work = transfer.work};
  }
  const float offset = state.patterns[*transfer.out].value() -
                       (transfer.in ? state.patterns[*transfer.in].value() : 0);
  return {.op = transfer.op,
          .dest = FabricOut{color(*transfer.out), queue(*transfer.out), words},
          .source0 = source,
          .source1 = Scalar{to_word(transfer.op == Op::kFsubs ? -offset : offset)},
          .scalar = to_word(1),
          .work = transfer.work};
}

// Transfers go ahead of the main thread, or a compute beside them would hold them back.
void Interpreter::start_piece(Pe& pe, const State& state, std::size_t slot) const {
  pe.start(instruction(state, slot), {.activate = task_for(slot),
                                      .microthread = state.transfer(slot).microthread,
                                      .priority = Priority::kMedium});
}

void Interpreter::finish_piece(Pe& pe, State& state, std::size_t slot) const {
  const Transfer& transfer = state.transfer(slot);
  const std::int32_t words = state.piece(slot);
  if (!transfer.out) {
    check_words(pe, state, slot);
  }
  for (const std::optional<std::size_t> end : {transfer.in, transfer.out}) {
    if (end) {
      state.patterns[*end].advance(words);
    }
  }
  state.words_left(slot) -= words;
  if (state.words_left(slot) == 0) {
    --state.live_transfers;
  }
}

void Interpreter::check_words(Pe& pe, const State& state, std::size_t slot) const {
  const Transfer& transfer = state.transfer(slot);
  const Pattern pattern = state.patterns[*transfer.in];
  const std::span<const Word> words = pe.view(state.binary->buffers[transfer.buffer])
                                          .first(static_cast<std::size_t>(state.piece(slot)));
  if (const std::optional<std::int32_t> wrong = pattern.first_wrong(words)) {
    pe.fault(fmt::format(
        "word {} of the receive on {} ({}) is {}, not {}: words are lost, repeated or out of order",
        transfer.words - state.words_left(slot) + *wrong,
        wiring_.label(pe.at(), *wiring_.color(state.index, *transfer.in)), transfer.origin.place(),
        to_float(words[static_cast<std::size_t>(*wrong)]), pattern.value(*wrong)));
  }
}

std::string Interpreter::line_of(Coord at, Color color, bool receives) const {
  const State& state = states_[size_.index(at)];
  if (!state.running) {
    return {};
  }
  for (const Transfer& transfer : state.plan().steps[state.step].transfers) {
    if (const std::optional<std::size_t> end = receives ? transfer.in : transfer.out;
        end && wiring_.color(state.index, *end) == color) {
      return transfer.origin.place();
    }
  }
  return {};
}

}  // namespace wafersim::custom

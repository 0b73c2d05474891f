#include "models/io/row.hpp"

#include <algorithm>
#include <utility>

namespace wafersim {
namespace {

bool streams_out(const Command& command) {
  return command.stream && command.kind == CommandKind::kD2h;
}

}  // namespace

MemcpyRow::MemcpyRow(const sc_core::sc_module_name& name, Engine& engine, Clock& clock,
                     Completions& completions, const Placement& placement, int y)
    : sc_module(name),
      engine_(engine),
      clock_(clock),
      completions_(completions),
      placement_(placement),
      y_(y),
      west_("west_buffer", Edge::kWest, engine, placement),
      east_("east_buffer", Edge::kEast, engine, placement),
      outlets_(engine, y) {}

void MemcpyRow::post(Command& command, Ticks time) {
  retire();
  RowJob& job = jobs_.emplace_back();
  job.command = &command;
  job.row = command.rows.before(y_);
  job.posted = time;
  job.unanswered = job.unfinished = command.columns.count;
  std::int64_t& words = command.kind == CommandKind::kH2d ? inbound_words_ : outbound_words_;
  job.first_word = std::exchange(words, words + command.words_per_row());
  advance();
}

std::optional<Ticks> MemcpyRow::ready(const Command& copy, sc_core::sc_event& known) {
  if (const Run run = buffer(copy).channel_ready(); run.words > 0) {
    return run.start;
  }
  waiting_channel(copy) = &known;
  return std::nullopt;
}

std::int64_t MemcpyRow::room(const Command& copy, Run wish) const {
  const RowJob* job = current_job();
  const bool follows = job != nullptr && job->command == &copy && job->open && !copy.stream;
  return buffer(copy).channel_room(wish, follows ? std::optional{next_free_} : std::nullopt);
}

void MemcpyRow::move(const Command& copy, Run run) {
  buffer(copy).channel_moves(run);
  engine_.note_movement(to_cycle(run.last()));
  if (copy.kind == CommandKind::kD2h && outlets_.in_use()) {
    engine_.wheel.wake(engine_.ids.row(y_), to_cycle(run.start));
  }
  advance();
}

RowJob* MemcpyRow::find_job(int x, std::int64_t& cursor) {
  for (cursor = std::max(cursor, retired_); cursor < announced_; ++cursor) {
    if (RowJob& job = job_at(cursor); job.command->columns.has(x)) {
      return &job;
    }
  }
  return nullptr;
}

void MemcpyRow::answer(RowJob& job, Cycles when) {
  job.answered = std::max(job.answered, when + engine_.answer_latency());
  if (--job.unanswered == 0) {
    engine_.wheel.wake(engine_.ids.row(y_), job.answered);
    engine_.note_movement(job.answered);
  }
}

std::int64_t MemcpyRow::words_sent(const RowJob& job) const {
  return std::clamp<std::int64_t>(buffer(*job.command).slots().size() - job.first_word, 0,
                                  job.command->words_per_row());
}

Cycles MemcpyRow::word_time(const RowJob& job, int column, std::int64_t element) const {
  const Command& copy = *job.command;
  const Run slot = buffer(copy).slots().from(job.first_word + copy.position(column, element));
  return slot.words > 0 ? at_pe(to_cycle(slot.start), copy.columns.at(column)) : kNever;
}

std::int64_t MemcpyRow::words_before(const RowJob& job, int column, Cycles now) const {
  const Command& copy = *job.command;
  const Cycles slot = now - at_pe({}, copy.columns.at(column));
  return copy.elements_before(column, buffer(copy).slots().count_before(slot) - job.first_word);
}

void MemcpyRow::wake_at_word(const RowJob& job, int column, std::int64_t element) {
  watchers_.push({.word = job.first_word + job.command->position(column, element),
                  .x = job.command->columns.at(column)});
}

void MemcpyRow::credit(RowJob& job, int column, std::int64_t element) {
  const Command& copy = *job.command;
  job.credits[static_cast<std::size_t>(copy.position(column, element)) % job.credits.size()] =
      engine_.wheel.now() + (engine_.config.fabric.credit_delay * (copy.columns.at(column) + 1));
  advance();
}

void MemcpyRow::finish(RowJob& job, Cycles when) {
  --job.unfinished;
  completions_.finish_part(*job.command, when);
}

void MemcpyRow::note_promise(RowJob& job, Promise earlier, Promise promise) {
  job.promises.replace(earlier, promise);
  promised_ = &job;
}

const Command* MemcpyRow::undisturbed_launch(Cycles now) const {
  const Size core = placement_.core;
  if (promised_ == nullptr || promised_->unfinished < core.width ||
      at_pe(last_slot, core.width - 1) >= now) {
    return nullptr;
  }
  const auto is_whole = [&](const RowJob& job) {
    return job.unfinished == 0 ||
           (job.command->columns.count == core.width && job.command->rows.count == core.height);
  };
  return std::ranges::all_of(jobs_, is_whole) ? promised_->command : nullptr;
}

Cycles MemcpyRow::step(Cycles now) {
  Cycles next_look = kNever;
  if (current_ < announced_) {
    RowJob& job = job_at(current_);
    if (!job.open && job.unanswered == 0 && job.answered <= now) {
      job.open = true;
      next_free_ = std::max(next_free_, to_ticks(now + 1_cycles));
    }
    if (job.open && streams_out(*job.command)) {
      next_look = collect_stream(job, now);
    }
    advance();
  }
  if (outlets_.in_use()) {
    next_look = std::min(next_look, park_stream(now));
  }
  return next_look;
}

// Fixes every slot that no longer depends on something unknown.
void MemcpyRow::advance() {
  for (; current_ < retired_ + std::ssize(jobs_); ++current_) {
    RowJob& job = job_at(current_);
    if (current_ == announced_) {
      announce(job);
    }
    while (words_sent(job) < job.command->words_per_row()) {
      const Run slots = job.open && !streams_out(*job.command) ? next_slots(job) : Run{};
      if (slots.words == 0) {
        return;
      }
      give_slots(job, slots);
    }
  }
}

void MemcpyRow::announce(RowJob& job) {
  const Command& command = *job.command;
  job.announced = std::max(to_cycle(std::max(job.posted + to_ticks(west_.latency()), next_free_)),
                           next_command_);
  next_free_ = to_ticks(job.announced + 1_cycles);
  next_command_ = job.announced + engine_.terrain.eastward(placement_.core.width - 1);
  ++announced_;
  occupy(job.announced);
  for (int column = 0; column < command.columns.count; ++column) {
    const int x = command.columns.at(column);
    engine_.wheel.wake(engine_.ids.pe({x, y_}), bit(kMainThreadBit), at_pe(job.announced, x));
  }
  if (command.stream && command.kind == CommandKind::kH2d) {
    // The words that the links up to the farthest PE can hold.
    job.credits.resize(static_cast<std::size_t>(engine_.config.fabric.buffer_depth) *
                       static_cast<std::size_t>(command.columns.last() + 1));
  }
}

Run MemcpyRow::next_slots(RowJob& job) {
  const Ticks period = job.command->row_period;
  const std::int64_t sent = words_sent(job);
  Run ready = buffer(*job.command).row_ready();
  const bool one_by_one = !engine_.config.engine.trains || job.command->stream;
  ready.words = std::min(ready.words, one_by_one ? 1 : job.command->words_per_row() - sent);
  if (job.command->stream && ready.words > 0) {
    Cycles& credit = job.credits[static_cast<std::size_t>(sent) % job.credits.size()];
    if (credit == kNever) {
      return {};
    }
    ready.start = std::max(ready.start, to_ticks(std::exchange(credit, kNever)));
  }

  if (ready.start >= next_free_) {
    ready.period = std::max(ready.period, period);
    return ready;
  }
  // The row is behind, and works at its own pace until it has caught up.
  if (const Ticks gain = ready.period - period; gain > Ticks{}) {
    ready.words = std::min(ready.words, ceil_div((next_free_ - ready.start).count(), gain.count()));
  }
  return {.start = next_free_, .period = period, .words = ready.words};
}

void MemcpyRow::give_slots(const RowJob& job, Run slots) {
  EdgeBuffer& edge = buffer(*job.command);
  edge.row_moves(slots);
  next_free_ = slots.last() + job.command->row_period;
  occupy(to_cycle(slots.last()));
  if (job.command->kind == CommandKind::kD2h && !job.command->stream) {
    last_outbound_slot_ = to_cycle(slots.last());
    if (outlets_.in_use()) {
      engine_.wheel.wake(engine_.ids.row(y_), last_outbound_slot_);
    }
  }

  const std::int64_t end = edge.slots().size();
  for (; !watchers_.empty() && watchers_.top().word < end; watchers_.pop()) {
    const Watcher& watcher = watchers_.top();
    const Cycles slot = to_cycle(slots.at(watcher.word - (end - slots.words)));
    engine_.wheel.wake(engine_.ids.pe({watcher.x, y_}), at_pe(slot, watcher.x));
  }
  if (sc_core::sc_event* channel = std::exchange(waiting_channel(*job.command), nullptr)) {
    clock_.signal(*channel);
  }
  edge.forget_before(engine_.wheel.now() - west_.latency() - east_.latency() -
                     engine_.config.fabric.credit_delay);
}

// The streaming D2H takes its words in the tensor's order, from the east buffer if they have gone
// ahead and from their PE otherwise. Returns when to look again.
Cycles MemcpyRow::collect_stream(RowJob& job, Cycles now) {
  const Command& copy = *job.command;
  const Cycles slot = now + 1_cycles;
  for (std::int64_t sent = words_sent(job); sent < copy.words_per_row(); ++sent) {
    const int column = copy.column_at(sent);
    Outlet* outlet = outlets_.find(copy.columns.at(column), copy.stream.value_or(Color{}));
    if (outlet == nullptr) {
      return kNever;
    }
    Word& word = *copy.host.at(column, job.row, copy.element_at(sent));
    if (outlet->parked() > 0) {
      word = outlet->collect();
      east_.park(-1);
    } else {
      const Run place = east_.row_ready();
      const Cycles ready = std::max(outlet->queue.arrival(now),
                                    place.words > 0 ? to_cycle(place.start) - 1_cycles : kNever);
      if (ready > now || occupant(slot)) {
        return ready;
      }
      word = take_streamed(*outlet, now);
    }
    give_slots(job, {.start = to_ticks(slot), .period = {}, .words = 1});
  }
  return kNever;
}

// Moves one word of streamed output into the east buffer ahead of its command. Returns when to look
// again.
Cycles MemcpyRow::park_stream(Cycles now) {
  // A D2H copy plans with the places that are free when it opens.
  const RowJob* job = current_job();
  if (now < last_outbound_slot_ ||
      (job != nullptr && job->open && job->command->kind == CommandKind::kD2h &&
       !job->command->stream)) {
    return now < last_outbound_slot_ ? last_outbound_slot_ : kNever;
  }
  const Run place = east_.parking_ready();
  if (place.words == 0) {
    return kNever;
  }
  if (const Cycles free = to_cycle(place.start) - 1_cycles;
      free > now || occupant(now + 1_cycles)) {
    return free;
  }
  Cycles next_look = kNever;
  Outlet* outlet = outlets_.next_in_turn(now, next_look);
  if (outlet == nullptr) {
    return next_look;
  }
  outlet->park(take_streamed(*outlet, now));
  east_.park(1);
  return now;
}

Word MemcpyRow::take_streamed(Outlet& outlet, Cycles now) {
  const Word word = engine_.trains.consume(outlet.queue.front());
  outlet.queue.pop(engine_.wheel, now);
  while (!streamed_.empty() && streamed_.front().slot + east_.latency() < now) {
    streamed_.pop_front();
  }
  streamed_.push_back({.slot = now + 1_cycles, .x = outlet.x});
  occupy(now + 1_cycles);
  count_hops(CommandKind::kD2h, outlet.x, 1);
  return word;
}

}  // namespace wafersim

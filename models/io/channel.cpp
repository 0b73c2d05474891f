#include "models/io/channel.hpp"

#include <algorithm>
#include <vector>

#include "models/io/pacing.hpp"

namespace wafersim {

// A channel's way through the words of one copy, which it deals to its rows.
class IoChannel::Transfer {
 public:
  Transfer(const Command& copy, std::span<RowPort* const> rows)
      : copy_(copy),
        rows_(rows),
        shared_(copy.broadcast == Broadcast::kAlongColumns),
        interleaved_(copy.order == Order::kColMajor && !shared_ ? std::ssize(rows) : 1),
        words_(copy.words_per_row() * (shared_ ? 1 : std::ssize(rows))) {}

  [[nodiscard]] std::int64_t words() const { return words_; }
  [[nodiscard]] std::int64_t moved() const { return moved_; }

  // The earliest time for the next word, if known.
  std::optional<Ticks> ready(sc_core::sc_event& known) {
    Ticks latest;
    for (RowPort* row : takers(0)) {
      const auto time = row->ready(copy_, known);
      if (!time) {
        return std::nullopt;
      }
      latest = std::max(latest, *time);
    }
    return latest;
  }

  // The longest run from `start` on that no row would hold up.
  [[nodiscard]] Run longest_run(Ticks start, Ticks period) const {
    const std::int64_t row_words = copy_.words_per_row();
    Run run{start, period, interleaved_ > 1 ? words_ - moved_ : row_words - (moved_ % row_words)};
    for (std::int64_t ahead = 0; ahead < std::min(interleaved_, run.words); ++ahead) {
      for (const RowPort* row : takers(ahead)) {
        const std::int64_t room = row->room(copy_, share(run, ahead));
        run.words = std::min(run.words, ahead + (room * interleaved_));
      }
    }
    return run;
  }

  void move(Run run) {
    for (std::int64_t ahead = 0; ahead < std::min(interleaved_, run.words); ++ahead) {
      for (RowPort* row : takers(ahead)) {
        row->move(copy_, share(run, ahead));
      }
    }
    moved_ += run.words;
  }

 private:
  // The rows that take the word so far ahead of the next one.
  [[nodiscard]] std::span<RowPort* const> takers(std::int64_t ahead) const {
    if (shared_) {
      return rows_;
    }
    const std::int64_t word = moved_ + ahead;
    const std::int64_t row = interleaved_ > 1 ? word % interleaved_ : word / copy_.words_per_row();
    return rows_.subspan(static_cast<std::size_t>(row), 1);
  }
  [[nodiscard]] Run share(Run run, std::int64_t ahead) const {
    return {run.at(ahead), run.period * interleaved_, ceil_div(run.words - ahead, interleaved_)};
  }

  const Command& copy_;
  std::span<RowPort* const> rows_;
  bool shared_;
  // A row gets one of every so many words.
  std::int64_t interleaved_;
  std::int64_t words_;
  std::int64_t moved_ = 0;
};

IoChannel::IoChannel(const sc_core::sc_module_name& name, const Config& config, Clock& clock,
                     int index, Axis band)
    : sc_module(name),
      config_(config),
      clock_(clock),
      index_(index),
      band_(band),
      command_period_(word_period(config.memcpy.channel_rate, config.fabric.clock)) {
  SC_THREAD(run_inbound);
  SC_THREAD(run_outbound);
}

void IoChannel::run(Flow flow) {
  Pump pump;
  std::vector<RowPort*> targets;
  for (;;) {
    const Assignment assignment = link->take(flow, index_);
    Command& command = *assignment.command;
    targets.clear();
    for (int row = command.rows.before(band_.first); row < command.rows.before(band_.last() + 1);
         ++row) {
      targets.push_back(rows[command.rows.at(row) - band_.first]);
    }
    pump.next = to_ticks(clock_.now());

    if (flow == Flow::kInbound) {
      for (RowPort* row : targets) {
        row->post(command, pump.next += command_period_);
      }
    }
    if (command.kind == (flow == Flow::kInbound ? CommandKind::kH2d : CommandKind::kD2h)) {
      move_words(pump, assignment, targets);
    }
    clock_.wait_until(to_cycle(pump.next));
    link->done(flow, index_, pump.first_word);
  }
}

void IoChannel::move_words(Pump& pump, const Assignment& assignment,
                           std::span<RowPort* const> targets) {
  Transfer transfer(*assignment.command, targets);
  if (transfer.words() > to_ticks(clock_.last_cycle()) / assignment.period) {
    // Time cannot be counted that far, and the run ends before this wait does.
    clock_.wait_until(kNever);
  }
  while (transfer.moved() < transfer.words()) {
    const Ticks start = await_word(pump, transfer, assignment.command->kind == CommandKind::kH2d);
    Run run{start, assignment.period, 1};
    if (config_.engine.trains) {
      run = transfer.longest_run(start, assignment.period);
    } else {
      wait_for(start);
    }
    if (transfer.moved() < assignment.checkpoint) {
      run.words = std::min(run.words, assignment.checkpoint - transfer.moved());
    }
    pump.first_word = transfer.moved() == 0 ? to_cycle(start) : pump.first_word;
    transfer.move(run);
    pump.next = run.at(run.words);
    if (transfer.moved() == assignment.checkpoint) {
      wait_for(pump.next);
      link->reach_checkpoint(index_);
    }
  }
}

Ticks IoChannel::await_word(Pump& pump, Transfer& transfer, bool restarts) {
  std::optional<Ticks> ready = transfer.ready(pump.row_known);
  while (!ready) {
    clock_.wait(pump.row_known);
    ready = transfer.ready(pump.row_known);
  }
  if (restarts && *ready - pump.next > to_ticks(clock_.cycles(config_.memcpy.stall_tolerance))) {
    const Cycles restart = clock_.cycles(config_.memcpy.restart_latency);
    link->restart(index_, to_cycle(*ready), to_cycle(*ready) + restart);
    return *ready + to_ticks(restart);
  }
  return std::max(*ready, pump.next);
}

}  // namespace wafersim

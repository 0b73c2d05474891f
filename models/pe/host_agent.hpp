// The memcpy library's part of a PE: it takes the host's commands in order, and moves the words of
// a copy between the row's slots and memory. Each word takes the datapath for its cycle, ahead of
// every other thread. A PE with nothing else to do sleeps through a copy and catches up at its end.
#pragma once

#include <algorithm>

#include "models/io/row.hpp"
#include "models/pe/ramp.hpp"

namespace wafersim {

class HostAgent {
 public:
  HostAgent(PeCore& core, MemcpyRow& row) : core_(core), row_(row) {}

  // When the next command can be taken: never, while an earlier one blocks the stream.
  [[nodiscard]] Cycles command_due() {
    const RowJob* next = job_ == nullptr ? row_.next_job(core_.at.x, cursor_) : nullptr;
    return next != nullptr ? row_.at_pe(next->announced, core_.at.x) : kNever;
  }
  const Command& take_command();
  // The command that blocks the stream, if any.
  [[nodiscard]] const RowJob* job() const { return job_; }
  [[nodiscard]] bool row_is_done() const { return row_.is_done(); }
  [[nodiscard]] std::int64_t words_done() const { return done_; }

  // Both take effect when the main thread has paid for its work so far.
  void begin_copy();
  void end_launch();

  // A promise counts only during a launch, and until the next command.
  void make(Promise promise);
  [[nodiscard]] Promise promise() const { return promise_; }
  void promise_legs();
  void begin_leg(Leg leg) { leg_ = leg_ != Leg::kNone ? std::max(leg_, leg) : leg_; }
  [[nodiscard]] Leg leg() const { return leg_; }

  [[nodiscard]] bool copying() const { return copying_; }
  // Moves the words that have passed, in this cycle or while the PE slept.
  void catch_up(Cycles now, bool will_step);
  // Returns whether a word took the datapath in this cycle.
  bool step(Cycles now, const Ramp& ramp);
  // When to look again; kNever if the row will wake the PE.
  [[nodiscard]] Cycles next_look(Cycles now, const Ramp& ramp, Cycles datapath_free);
  void trace(Cycles end) const;

 private:
  [[nodiscard]] const Command& copy() const { return *job_->command; }
  [[nodiscard]] bool streams_in() const {
    return copy().stream && copy().kind == CommandKind::kH2d;
  }
  [[nodiscard]] Cycles stream_room(Cycles now, const Ramp& ramp) const;
  bool queue_streamed_word(Cycles now, const Ramp& ramp);
  void move_words(std::int64_t end);
  void end_copy(Cycles now);

  bool copying_ = false;
  bool word_now_ = false;
  Promise promise_ = Promise::kNone;
  Leg leg_ = Leg::kNone;
  int column_ = 0;
  RowJob* job_ = nullptr;
  PeCore& core_;
  MemcpyRow& row_;
  std::int64_t cursor_ = 0;
  std::int64_t done_ = 0;
  std::int64_t watched_ = 0;
  Cycles answered_;
};

}  // namespace wafersim

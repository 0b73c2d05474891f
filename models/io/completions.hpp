// Where PEs and the link report that they have finished their part of a command.
#pragma once

#include <algorithm>

#include "models/engine/clock.hpp"
#include "models/io/command.hpp"

namespace wafersim {

class Completions {
 public:
  explicit Completions(Clock& clock) : clock_(clock) {}

  // `when` may lie in the future.
  void finish_part(Command& command, Cycles when) {
    command.finished = std::max(command.finished, when);
    if (--command.unfinished == 0) {
      command.host.words.reset();
      ++count_;
      clock_.signal(event_);
    }
  }

  // Fires when the finishing time of a command becomes known.
  [[nodiscard]] const sc_core::sc_event& event() const { return event_; }
  [[nodiscard]] std::int64_t count() const { return count_; }

 private:
  Clock& clock_;
  sc_core::sc_event event_;
  std::int64_t count_ = 0;
};

}  // namespace wafersim

// The activated and blocked bits of a PE's tasks, and the fair choice among those that can run.
#pragma once

#include "models/engine/bits.hpp"
#include "models/fabric/wavelet.hpp"
#include "models/pe/ids.hpp"

namespace wafersim {

class TaskPicker {
 public:
  TaskPicker() = default;
  TaskPicker(Bits activated, Bits blocked) : activated_(activated), blocked_(blocked) {}

  // Activation is a flag, so repeated activations merge.
  void activate(TaskId id) { activated_ |= bit(number(id)); }
  void block(TaskId id) { blocked_ |= bit(number(id)); }
  void unblock(TaskId id) { blocked_ &= ~bit(number(id)); }
  [[nodiscard]] bool is_blocked(TaskId id) const { return (blocked_ & bit(number(id))) != 0; }
  [[nodiscard]] Bits runnable() const { return activated_ & ~blocked_; }
  [[nodiscard]] Bits unblocked() const { return ~blocked_; }

  // Takes ids in ascending turn, those of high priority first. `candidates` must not be empty.
  [[gnu::always_inline]] TaskId pick(Bits candidates, Bits high_priority) {
    const Bits urgent = candidates & high_priority;
    const unsigned id = urgent != 0 ? high_turn_.pick(urgent) : low_turn_.pick(candidates);
    activated_ &= ~bit(id);
    return static_cast<TaskId>(id);
  }

 private:
  Bits activated_ = 0;
  Bits blocked_ = 0;
  RoundRobin high_turn_;
  RoundRobin low_turn_;
};

}  // namespace wafersim

// A vector operation as a program writes it, and how it may be handed to a microthread.
#pragma once

#include <optional>

#include "base/units.hpp"
#include "models/pe/alu.hpp"
#include "models/pe/descriptor.hpp"

namespace wafersim {

// Its length is the first one that is not zero among source0, source1 and dest, or else 1.
struct Instruction {
  Op op = Op::kMov32;
  Operand dest;
  Operand source0;
  Operand source1{};
  // The multiplier of a multiply-add.
  Word scalar = 0;
  // Scalar work for each element, as when a function is mapped over the operands.
  Cycles work{};
};

struct Async {
  // What completion does: one of the two at most.
  std::optional<TaskId> activate{};
  std::optional<TaskId> unblock{};
  // By default the id of the output queue, or else of the first input queue.
  std::optional<MicrothreadId> microthread{};
  Priority priority = Priority::kLow;

  // Set to let a control wavelet end a receive early, with this action in place of the one above.
  struct OnControl {
    std::optional<TaskId> activate{};
    std::optional<TaskId> unblock{};
  };
  std::optional<OnControl> on_control{};
};

}  // namespace wafersim

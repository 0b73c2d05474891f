// Making an Operation, which is compiled anew for each of the commonest kinds of operands.
#pragma once

#include <algorithm>

#include "models/pe/operation.hpp"

namespace wafersim {

[[gnu::always_inline]] inline void Operation::check_bounds(const PeCore& core, std::size_t operand,
                                                           std::int64_t element) const {
  const Access& access = access_[operand];
  if (!core.program->array(access.array).holds(offset(operand, element), access.bytes))
      [[unlikely]] {
    refuse_element(core, operand, element);
  }
}

[[gnu::always_inline]] inline void Operation::take_operand(const PeCore& core, std::size_t index,
                                                           const auto& operand, int bytes) {
  Access& access = access_[index];
  access.bytes = static_cast<std::uint8_t>(bytes);
  if (const auto* dsd = as<MemoryDsd>(operand)) {
    access.offset = dsd->offset;
    access.stride = dsd->strides[0];
    access.array = dsd->array;
    access.kind = Kind::kMemory;
    if (dsd->dimensions > 1) [[unlikely]] {
      take_loops(core, index, *dsd);
    } else {
      // One loop is a straight line, so its two ends tell.
      check_bounds(core, index, 0);
      check_bounds(core, index, std::max(length_ - 1, 0));
    }
  } else if (const auto* scalar = as<Scalar>(operand)) {
    access.offset = static_cast<std::int32_t>(scalar->bits);
  } else if (!is_one_of<std::monostate>(operand)) {
    access.kind = Kind::kStream;
  }
}

template <class... Kinds>
[[gnu::always_inline]] inline Operation::Operation(const PeCore& core,
                                                   const Instruction& instruction,
                                                   Operands<Kinds...> operands, std::int64_t length)
    : length_(length == kEndless ? -1 : static_cast<std::int32_t>(length)),
      scalar_(instruction.scalar),
      op_(instruction.op),
      copies_(is_move(op_)) {
  constexpr Bits kReadable = kKinds<MemoryDsd, FabricIn, Fifo, Scalar>;
  const auto& [dest, a, b] = operands;
  const OpInfo& shape = info();
  if (length < 0 || length > kEndless) [[unlikely]] {
    refuse_length(core, length);
  }
  if (!is_one_of<MemoryDsd, FabricOut, Fifo>(dest) || (kind_of(a) & kReadable) == 0 ||
      (kind_of(b) & (shape.sources == 2 ? kReadable : kKinds<std::monostate>)) == 0) [[unlikely]] {
    refuse_operands(core);
  }
  take_operand(core, 0, dest, shape.dest_bytes);
  take_operand(core, 1, a, shape.source0_bytes);
  take_operand(core, 2, b, shape.source1_bytes);

  // With a stream on a narrow fabric and one operand in memory, nothing else can set the pace.
  const int in_memory =
      int{is_one_of<MemoryDsd>(dest)} + int{is_one_of<MemoryDsd>(a)} + int{is_one_of<MemoryDsd>(b)};
  if ((operands.kinds() & kStreams) != 0 && in_memory < 2 &&
      core.engine.config.fabric.link_width == 1) {
    period_ += instruction.work;
  } else {
    find_rate(core, instruction.work);
  }
}

}  // namespace wafersim

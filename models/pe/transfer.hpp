// A plain send or receive on the microthread of its queue, in the one cache line that a sprint
// keeps of it. When it has ended, the next on that queue takes over its place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "models/pe/thread.hpp"

namespace wafersim {

struct Transfer {
  static constexpr int kLongest = Trains::kShortestInSprint - 1;

  // What a descriptor says of its stream, other than the queue and the length.
  // NOLINTNEXTLINE(performance-enum-size): its values are packed fields.
  enum class Stream : std::uint32_t { kNone };
  static constexpr Stream stream_of(const FabricIn& in) { return Stream{kUsed | number(in.color)}; }
  static constexpr Stream stream_of(const FabricOut& out) {
    return Stream{kUsed | kSends | number(out.color) | (out.control ? kControl : 0) |
                  (out.advance_switch ? kAdvances : 0) | join_halves(out.index, 0)};
  }

  [[nodiscard]] bool sends() const { return (number(stream) & kSends) != 0; }
  [[nodiscard]] Color color() const { return static_cast<Color>(number(stream)); }
  [[nodiscard]] bool control() const { return (number(stream) & kControl) != 0; }
  [[nodiscard]] std::uint16_t index_stamp() const { return high_half(number(stream)); }
  [[nodiscard]] int bytes() const { return bytes_moved_by(op); }
  [[nodiscard]] bool is_of_scalar() const {
    return next == reinterpret_cast<const std::byte*>(&scalar);
  }

  // Both return false for elements that only the decoder can judge.
  [[gnu::always_inline]] bool aim(PeCore& core, Op move, const MemoryDsd& dsd, int count) {
    const int size = bytes_moved_by(move);
    const std::int64_t reach = std::int64_t{count - 1} * dsd.strides[0] * size;
    const ArrayRef& whole = core.program->array(dsd.array);
    if (dsd.dimensions > 1 || !whole.holds(dsd.offset, size) ||
        !whole.spans(dsd.offset + reach, size)) {
      return false;
    }
    // Committing a source too keeps it from moving when the program writes to it.
    next = core.memory.write(dsd.array) + dsd.offset;
    step = dsd.strides[0] * size;
    array = dsd.array;
    return true;
  }
  [[gnu::always_inline]] bool aim(PeCore& /*core*/, Op /*move*/, Scalar value, int /*count*/) {
    scalar = value.bits;
    next = reinterpret_cast<std::byte*>(&scalar);
    step = 0;
    return true;
  }

  Queue* queue = nullptr;
  // The next element, and the bytes from one to another.
  std::byte* next = nullptr;
  Cycles start;
  std::int32_t step = 0;
  Word scalar = 0;
  Stream stream = Stream::kNone;
  // The words of those that have ended here, since the PE was last stepped in full.
  std::int32_t moved = 0;
  std::int32_t length = 0;
  std::int32_t left = 0;
  // Of a send, the time to its queue. How long its queue's other side takes to be felt.
  std::uint16_t latency = 0;
  std::uint16_t notice = 0;
  ArrayId array{};
  Op op{};
  // As in Thread.
  std::uint8_t part = 0;
  std::optional<TaskId> activate;

 private:
  static constexpr Word kUsed = 1U << 8U;
  static constexpr Word kSends = 1U << 9U;
  static constexpr Word kControl = 1U << 10U;
  static constexpr Word kAdvances = 1U << 11U;
};

static_assert(sizeof(Transfer) == kCacheLine);

}  // namespace wafersim

// Data structure descriptors (DSDs): the operands of vector operations, and the arrays they cover.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <variant>

#include "models/fabric/wavelet.hpp"
#include "models/pe/ids.hpp"

namespace wafersim {

// As an extent: the operation runs until a control wavelet ends it.
inline constexpr int kEndless = 0x7fff;

// Up to four nested loops over memory, the innermost first. A stride is the step, in elements, from
// the last element visited, so an outer one includes the rewind of the inner loops.
struct MemoryDsd {
  static constexpr std::size_t kMostDimensions = 4;

  ArrayId array{};
  std::uint8_t dimensions = 1;
  // In bytes, from the start of the array.
  std::int32_t offset = 0;
  std::array<std::int32_t, kMostDimensions> extents{};
  std::array<std::int16_t, kMostDimensions> strides{1, 0, 0, 0};

  // With one more loop around it.
  [[nodiscard]] MemoryDsd repeated(int extent, std::int16_t stride) const {
    MemoryDsd outer = *this;
    outer.extents.at(dimensions) = extent;
    outer.strides.at(dimensions) = stride;
    ++outer.dimensions;
    return outer;
  }
  [[nodiscard]] std::int64_t length() const {
    std::int64_t elements = extents[0];
    for (std::size_t d = 1; d < dimensions; ++d) {
      elements *= extents[d];
    }
    return elements;
  }
  bool operator==(const MemoryDsd&) const = default;
};

struct FabricIn {
  Color color{};
  QueueId queue{};
  int extent = 0;
};

struct FabricOut {
  Color color{};
  QueueId queue{};
  int extent = 0;
  // Sends control wavelets.
  bool control = false;
  // Advances this color's switch in the PE's own router after the last wavelet.
  bool advance_switch = false;
  // Stamped into the high half of each 16-bit element's wavelet.
  std::uint16_t index = 0;
};

// A ring buffer in memory. Its read and write lengths belong to the PE.
struct Fifo {
  FifoId id{};
};

// The same value for every element.
struct Scalar {
  Word bits = 0;
};

// A descriptor register (DSR), which an operation can use in place of a descriptor.
struct Register {
  enum class File : std::uint8_t { kDest, kSource0, kSource1 };
  File file{};
  std::uint8_t index = 0;
  bool operator==(const Register&) const = default;
};

using Operand =
    std::variant<std::monostate, MemoryDsd, FabricIn, FabricOut, Fifo, Scalar, Register>;

// Sets of kinds of operand, for testing several at once.
template <class... Kinds>
inline constexpr Bits kKinds = (bit(static_cast<unsigned>(Operand{Kinds{}}.index())) | ...);
constexpr Bits kind_of(const Operand& operand) {
  return bit(static_cast<unsigned>(operand.index()));
}
template <class Kind>
constexpr Bits kind_of(const Kind& /*operand*/) {
  return kKinds<Kind>;
}
template <class... Kinds>
constexpr bool is_one_of(const auto& operand) {
  return (kind_of(operand) & kKinds<Kinds...>) != 0;
}
// Null for an operand of another kind.
template <class Kind, class Given>
constexpr const Kind* as(const Given& operand) {
  if constexpr (std::is_same_v<Given, Operand>) {
    return std::get_if<Kind>(&operand);
  } else if constexpr (std::is_same_v<Given, Kind>) {
    return &operand;
  } else {
    return nullptr;
  }
}

// A place in a program's memory, the same on every PE that runs the program.
struct ArrayRef {
  ArrayId id{};
  std::int32_t address = 0;
  std::int32_t bytes = 0;

  // Whether an element of that size lies at `offset`, and whether it is aligned too.
  [[nodiscard, gnu::always_inline]] bool spans(std::int64_t offset, int size) const {
    return offset >= 0 && offset + size <= bytes;
  }
  [[nodiscard, gnu::always_inline]] bool holds(std::int64_t offset, int size) const {
    return spans(offset, size) && ((offset | address) & (size - 1)) == 0;
  }
};

template <class T>
struct Array : ArrayRef {
  static constexpr auto kElementBytes = static_cast<std::int32_t>(sizeof(T));

  [[nodiscard]] int size() const { return bytes / kElementBytes; }
  [[nodiscard]] MemoryDsd dsd() const { return dsd(0, size()); }
  [[nodiscard]] MemoryDsd dsd(int first, int extent, std::int8_t stride = 1) const {
    return {.array = id,
            .offset = first * kElementBytes,
            .extents = {extent, 0, 0, 0},
            .strides = {stride, 0, 0, 0}};
  }
};

}  // namespace wafersim

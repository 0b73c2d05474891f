// An instruction checked against the PE's memory: its length, its rate, and the computing of its
// elements. It knows nothing of queues; streamed operands are handed in and out as words.
#pragma once

#include <array>
#include <cstdint>

#include "models/pe/core.hpp"
#include "models/pe/instruction.hpp"

namespace wafersim {

// The destination and the two sources, in that order.
inline constexpr std::size_t kOperands = 3;
using Operands = std::array<const Operand*, kOperands>;

// The byte offset in its array of a descriptor's element.
std::int64_t element_offset(const MemoryDsd& dsd, std::int64_t element, int element_bytes);

class Operation {
 public:
  // `operands` hold no registers. Faults if the instruction is malformed or leaves an array.
  Operation(PeCore& core, const Instruction& instruction, const Operands& operands,
            std::int64_t length);

  [[nodiscard]] const OpInfo& info() const { return *info_; }
  [[nodiscard]] std::int64_t length() const { return length_; }
  [[nodiscard]] bool endless() const { return length_ == kEndlessLength; }
  // It computes width() elements at a time, once every period().
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] Cycles period() const { return period_; }
  [[nodiscard]] Cycles duration() const { return period_ * ceil_div(length_, width_); }

  // `streamed` holds the words of the sources that come from the fabric or a FIFO.
  [[gnu::always_inline]] Word compute_one(PeCore& core, std::int64_t element,
                                          std::array<Word, 2> streamed) const {
    if (endless()) [[unlikely]] {
      check_element(core, element);
    }
    const auto& [dest, a, b] = access_;
    Word result = a.fetch(core, element, streamed[0]);
    if (!copies_) {
      result = info_->apply_one(result, b.fetch(core, element, streamed[1]), scalar_);
    }
    if (dest.in_memory()) {
      store_element(core.memory.write(dest.dsd.array) + dest.offset(element), dest.bytes, result);
    }
    return result;
  }
  // `out` takes the results unless the destination is memory.
  void compute(PeCore& core, std::int64_t first, std::int64_t count,
               std::array<const Word*, 2> streamed, Word* out) const;

 private:
  static constexpr std::int64_t kEndlessLength = std::int64_t{1} << 60;

  enum class Kind : std::uint8_t { kMemory, kStream, kScalar };
  struct Access {
    MemoryDsd dsd;
    Kind kind = Kind::kScalar;
    std::uint8_t bytes = 0;

    [[nodiscard]] bool in_memory() const { return kind == Kind::kMemory; }
    [[nodiscard]] bool dense_words() const {
      return bytes == kWordBytes && dsd.dimensions == 1 && dsd.strides[0] == 1;
    }
    [[nodiscard]] std::int64_t offset(std::int64_t element) const {
      return dsd.dimensions == 1 ? dsd.offset + (element * dsd.strides[0] * bytes)
                                 : element_offset(dsd, element, bytes);
    }
    [[nodiscard, gnu::always_inline]] Word fetch(const PeCore& core, std::int64_t element,
                                                 Word streamed) const {
      if (in_memory()) {
        return load_element(core.memory.read(dsd.array) + offset(element), bytes);
      }
      return kind == Kind::kStream ? streamed : scalar();
    }
    // A scalar's bits are kept in the offset.
    [[nodiscard]] Word scalar() const { return static_cast<Word>(dsd.offset); }
  };

  void check_bounds(const PeCore& core, const Access& access, std::int64_t first,
                    std::int64_t count) const;
  void check_element(const PeCore& core, std::int64_t element) const;
  void find_rate(const PeCore& core, Cycles work);
  const Word* gather(const PeCore& core, std::size_t source, std::int64_t first, std::size_t count,
                     Word* buffer) const;

  const OpInfo* info_;
  std::array<Access, kOperands> access_;
  std::int64_t length_;
  Cycles period_{1};
  Word scalar_;
  std::uint16_t width_ = 1;
  // Whether an element may read what an earlier one wrote.
  bool serial_ = false;
  // A plain move. Whoever stores a 16-bit result drops its high half.
  bool copies_;
};

}  // namespace wafersim

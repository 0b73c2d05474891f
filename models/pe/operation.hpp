// An instruction checked against the PE's memory: its length, its rate, and the computing of its
// elements. It knows nothing of queues; streamed operands are handed in and out as words.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>

#include "models/pe/core.hpp"
#include "models/pe/instruction.hpp"

namespace wafersim {

// The destination and the two sources, in that order.
inline constexpr std::size_t kOperands = 3;
// Each is an Operand other than a register, or just one kind of it, which then needs no test.
template <class Dest = Operand, class A = Operand, class B = Operand>
struct Operands {
  const Dest& dest;
  const A& a;
  const B& b;

  [[nodiscard]] Bits kinds() const { return kind_of(dest) | kind_of(a) | kind_of(b); }
};
inline constexpr Bits kStreams = kKinds<FabricIn, FabricOut, Fifo>;

// The byte offset in its array of a descriptor's element.
std::int64_t element_offset(const MemoryDsd& dsd, std::int64_t element, int element_bytes);

class Operation {
 public:
  // Faults if the instruction is malformed or leaves an array. It is in operation_setup.hpp.
  template <class... Kinds>
  Operation(const PeCore& core, const Instruction& instruction, Operands<Kinds...> operands,
            std::int64_t length);

  [[nodiscard]] Op op() const { return op_; }
  [[nodiscard]] const OpInfo& info() const { return info_of(op_); }
  // Of an endless operation, it is never reached.
  [[nodiscard]] std::int64_t length() const { return length_; }
  [[nodiscard]] bool endless() const { return length_ < 0; }
  [[nodiscard]] int dest_bytes() const { return access_[0].bytes; }
  // It computes width() elements at a time, once every period().
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] Cycles period() const { return period_; }
  [[nodiscard]] Cycles duration() const { return period_ * ceil_div(length_, width_); }
  // Whether it has an end, computes one element in each cycle, and walks memory in straight lines.
  [[nodiscard]] bool is_plain() const {
    return !endless() && width_ == 1 && period_ == 1_cycles && !loops_;
  }

  // `streamed` holds the words of the sources that come from the fabric or a FIFO.
  template <bool Plain>
  [[nodiscard, gnu::always_inline]] Word compute_one(const PeCore& core, std::int64_t element,
                                                     std::array<Word, 2> streamed) const {
    if (!Plain && endless()) {
      check_element(core, element);
    }
    const Word a = fetch<Plain>(core, 1, element, streamed[0]);
    return copies_ ? a : info().apply_one(a, fetch<Plain>(core, 2, element, streamed[1]), scalar_);
  }
  // For a destination in memory.
  template <bool Plain>
  [[gnu::always_inline]] void store(PeCore& core, std::int64_t element, Word result) const {
    const Access& dest = access_[0];
    store_element(core.memory.write(dest.array) + offset<Plain>(0, element), dest.bytes, result);
  }
  // Whether its result is its source.
  [[nodiscard]] bool copies() const { return copies_; }
  // An operand that is a scalar, or lies in memory in one loop.
  [[nodiscard]] std::variant<MemoryDsd, Scalar> elements_of(std::size_t operand) const;
  // `out` takes the results unless the destination is memory.
  void compute(PeCore& core, std::int64_t first, std::int64_t count,
               std::array<const Word*, 2> streamed, Word* out) const;

 private:
  enum class Kind : std::uint8_t { kMemory, kStream, kScalar };
  // An operand. One in memory is described by its innermost loop.
  struct Access {
    // In bytes. A scalar keeps its bits here.
    std::int32_t offset = 0;
    std::int16_t stride = 0;
    ArrayId array{};
    Kind kind = Kind::kScalar;
    std::uint8_t bytes = 0;
    bool has_loops = false;

    [[nodiscard]] bool in_memory() const { return kind == Kind::kMemory; }
    [[nodiscard]] bool dense_words() const {
      return bytes == kWordBytes && !has_loops && stride == 1;
    }
  };

  template <bool Plain = false>
  [[nodiscard, gnu::always_inline]] std::int64_t offset(std::size_t operand,
                                                        std::int64_t element) const {
    const Access& access = access_[operand];
    return Plain || !access.has_loops ? access.offset + (element * access.stride * access.bytes)
                                      : element_offset((*loops_)[operand], element, access.bytes);
  }
  template <bool Plain>
  [[nodiscard, gnu::always_inline]] Word fetch(const PeCore& core, std::size_t operand,
                                               std::int64_t element, Word streamed) const {
    const Access& access = access_[operand];
    if (access.in_memory()) {
      return load_element(core.memory.read(access.array) + offset<Plain>(operand, element),
                          access.bytes);
    }
    return access.kind == Kind::kStream ? streamed : static_cast<Word>(access.offset);
  }

  [[noreturn]] void refuse_length(const PeCore& core, std::int64_t length) const;
  [[noreturn]] void refuse_operands(const PeCore& core) const;
  void take_operand(const PeCore& core, std::size_t index, const auto& operand, int bytes);
  void take_loops(const PeCore& core, std::size_t index, const MemoryDsd& dsd);
  void check_bounds(const PeCore& core, std::size_t operand, std::int64_t element) const;
  [[noreturn]] void refuse_element(const PeCore& core, std::size_t operand,
                                   std::int64_t element) const;
  void check_element(const PeCore& core, std::int64_t element) const;
  void find_rate(const PeCore& core, Cycles work);
  const Word* gather(const PeCore& core, std::size_t operand, std::int64_t first, std::size_t count,
                     Word* buffer) const;

  std::array<Access, kOperands> access_;
  std::int32_t length_;
  Cycles period_{1};
  // By operand: the descriptors that have several loops.
  std::unique_ptr<std::array<MemoryDsd, kOperands>> loops_;
  Word scalar_;
  Op op_;
  std::uint8_t width_ = 1;
  // Whether an element may read what an earlier one wrote.
  bool serial_ = false;
  // A plain move. Whoever stores a 16-bit result drops its high half.
  bool copies_;
};

}  // namespace wafersim

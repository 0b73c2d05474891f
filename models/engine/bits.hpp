// Small sets held in one machine word: colors, lanes, task ids.
#pragma once

#include <bit>
#include <cstdint>

namespace wafersim {

using Bits = std::uint64_t;

constexpr Bits bit(unsigned index) { return Bits{1} << index; }
constexpr Bits lowest_bits(unsigned count) { return count < 64 ? bit(count) - 1 : ~Bits{0}; }
// `bits` must not be empty.
constexpr unsigned highest_bit(Bits bits) {
  return 63U ^ static_cast<unsigned>(std::countl_zero(bits));
}

// Visits the indices of the set bits, lowest first: `for (unsigned i : EachBit{mask})`.
struct EachBit {
  Bits rest;

  [[nodiscard]] constexpr EachBit begin() const { return *this; }
  [[nodiscard]] static constexpr EachBit end() { return {0}; }
  constexpr unsigned operator*() const { return static_cast<unsigned>(std::countr_zero(rest)); }
  constexpr void operator++() { rest &= rest - 1; }
  constexpr bool operator==(const EachBit&) const = default;
};

// A fair choice among up to 64 contenders: the first one after the last winner, in ascending order.
class RoundRobin {
 public:
  // `contenders` must not be empty.
  [[nodiscard]] constexpr unsigned peek(Bits contenders) const {
    const Bits later = contenders & (~Bits{1} << last_);
    return *EachBit{later != 0 ? later : contenders};
  }
  constexpr unsigned pick(Bits contenders) {
    set_winner(peek(contenders));
    return last_;
  }
  [[nodiscard]] constexpr unsigned last_winner() const { return last_; }
  constexpr void set_winner(unsigned winner) { last_ = static_cast<std::uint8_t>(winner); }

 private:
  std::uint8_t last_ = 63;
};

}  // namespace wafersim

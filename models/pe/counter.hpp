// A PE's 48-bit cycle counter. PEs do not power up together, so counters are not aligned.
#pragma once

#include <cstdint>

#include "base/units.hpp"

namespace wafersim {

// A reading of one PE's counter.
struct Timestamp {
  static constexpr unsigned kBits = 48;
  static constexpr std::uint64_t kMask = (std::uint64_t{1} << kBits) - 1;

  std::uint64_t value = 0;

  // Right across a wrap of the counter, for readings less than half its range apart.
  friend constexpr Cycles operator-(Timestamp later, Timestamp earlier) {
    constexpr unsigned kSpare = 64 - kBits;
    return Cycles{static_cast<std::int64_t>((later.value - earlier.value) << kSpare) >> kSpare};
  }
};

class CycleCounter {
 public:
  explicit CycleCounter(std::uint64_t at_power_up) : base_(at_power_up) {}

  [[nodiscard]] Timestamp read(Cycles now) const {
    return {(base_ + (enabled_ ? static_cast<std::uint64_t>(now.count()) : 0)) & Timestamp::kMask};
  }
  // Enabling also clears it.
  void enable(Cycles now) {
    enabled_ = true;
    reset(now);
  }
  void disable(Cycles now) {
    base_ = read(now).value;
    enabled_ = false;
  }
  void reset(Cycles now) { base_ -= read(now).value; }

 private:
  std::uint64_t base_;
  bool enabled_ = true;
};

}  // namespace wafersim

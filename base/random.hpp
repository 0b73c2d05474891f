// Seeded random numbers (SplitMix64). The standard distributions differ between libraries, so
// anything that shapes a result draws from here and is the same on every host.
#pragma once

#include <cstdint>

namespace wafersim {

// A bijection in which every input bit affects every output bit. It suits hashing, and deriving
// unrelated seeds from neighboring numbers.
constexpr std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

class Random {
 public:
  constexpr explicit Random(std::uint64_t seed) : state_(seed) {}

  constexpr std::uint64_t next() { return mix(state_ += 0x9E3779B97F4A7C15U); }

  // Uniform in [0, n). `n` must be positive.
  constexpr std::uint64_t below(std::uint64_t n) {
    // A draw from the last, incomplete run of n numbers would favor small results.
    while (true) {
      const std::uint64_t draw = next();
      const std::uint64_t result = draw % n;
      if (draw - result <= 0 - n) {
        return result;
      }
    }
  }

  // Uniform in [0, 1), in steps of 2^-24.
  constexpr float uniform() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }

 private:
  std::uint64_t state_;
};

}  // namespace wafersim

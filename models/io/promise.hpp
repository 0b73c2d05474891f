// What PEs say of their wavelets during a launch. Pe has the terms of each promise.
#pragma once

#include <array>
#include <cstdint>

#include "models/fabric/wavelet.hpp"

namespace wafersim {

// Within a launch a PE can only go on to a later one, and not from kOwnLinks. Among those for the
// column, and among those for the row, each includes the ones before it.
enum class Promise : std::uint8_t {
  kNone,
  kOwnLinks,
  kColumn,
  kColumnRoutes,
  kRow,
  kRowNeighbors,
  kRowAlone,
};

constexpr bool is_for_column(Promise promise) {
  return promise == Promise::kColumn || promise == Promise::kColumnRoutes;
}
constexpr bool is_for_row(Promise promise) { return promise >= Promise::kRow; }

// Where a PE that has promised to go in legs talks for the time being.
enum class Leg : std::uint8_t { kNone, kRow, kColumn, kAnywhere };

// The promises of some PEs in one launch.
class PromiseCounts {
 public:
  void replace(Promise earlier, Promise promise) {
    --counts_[number(earlier)];
    ++counts_[number(promise)];
  }
  // How many have made this one, or one that includes it.
  [[nodiscard]] int count(Promise promise) const {
    Promise strongest = is_for_row(promise) ? Promise::kRowAlone : promise;
    strongest = is_for_column(promise) ? Promise::kColumnRoutes : strongest;
    int sum = 0;
    for (unsigned each = number(promise); each <= number(strongest); ++each) {
      sum += counts_[each];
    }
    return sum;
  }

 private:
  std::array<std::int16_t, number(Promise::kRowAlone) + 1> counts_{};
};

}  // namespace wafersim

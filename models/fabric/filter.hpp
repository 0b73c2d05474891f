// Filters choose which of a color's wavelets go down the ramp. They never stop forwarding.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "models/fabric/wavelet.hpp"

namespace wafersim {

// Passes data wavelets whose high half lies in the range, and all control wavelets.
struct RangeFilter {
  std::uint16_t min_index = 0;
  std::uint16_t max_index = 0;

  [[nodiscard]] bool passes(Word word, bool control) const {
    return control || (high_half(word) >= min_index && high_half(word) <= max_index);
  }
};

// Passes while counter <= max_counter. Counted wavelets then step the counter, which wraps to 0
// after `limit`.
struct CounterFilter {
  std::uint16_t counter = 0;
  std::uint16_t max_counter = 0;
  std::uint16_t limit = 0;
  bool count_data = false;
  bool count_control = false;
  // Control wavelets pass only at counter == max_counter.
  bool filter_control = false;

  [[nodiscard]] bool admits(bool control) const {
    return control && filter_control ? counter == max_counter : counter <= max_counter;
  }
  // Returns whether the counter wrapped.
  bool count(bool control) {
    if (!(control ? count_control : count_data)) {
      return false;
    }
    const bool wraps = counter >= limit;
    counter = wraps ? 0 : static_cast<std::uint16_t>(counter + 1);
    return wraps;
  }
  bool passes(Word /*word*/, bool control) {
    const bool passed = admits(control);
    count(control);
    return passed;
  }
};

// A counter that takes `second_limit` at its first wrap, and rejects nothing after its last.
struct SparseCounterFilter {
  CounterFilter counter;
  std::optional<std::uint16_t> second_limit{};
  bool spent = false;

  bool passes(Word /*word*/, bool control) {
    const bool passed = spent || counter.admits(control);
    if (!spent && counter.count(control)) {
      spent = !second_limit;
      counter.limit = second_limit.value_or(0);
      second_limit.reset();
    }
    return passed;
  }
};

using Filter = std::variant<RangeFilter, CounterFilter, SparseCounterFilter>;

inline bool passes(Filter& filter, Word word, bool control) {
  return std::visit([&](auto& kind) { return kind.passes(word, control); }, filter);
}

}  // namespace wafersim

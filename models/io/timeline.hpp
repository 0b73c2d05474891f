// When each word of a stream passes one point, kept as runs of evenly spaced words. Times are in
// fractions of a cycle, since a channel's period is not a whole number of cycles.
#pragma once

#include <cstdint>
#include <deque>

#include "base/units.hpp"

namespace wafersim {

using Ticks = Count<struct TickUnit>;

inline constexpr std::int64_t kTicksPerCycle = std::int64_t{1} << 16;

constexpr Ticks to_ticks(Cycles cycles) { return Ticks{cycles.count() * kTicksPerCycle}; }
// The first cycle at or after `time`.
constexpr Cycles to_cycle(Ticks time) { return Cycles{ceil_div(time.count(), kTicksPerCycle)}; }

struct Run {
  Ticks start;
  Ticks period;
  std::int64_t words = 0;

  [[nodiscard]] constexpr Ticks at(std::int64_t word) const { return start + (period * word); }
  [[nodiscard]] constexpr Ticks last() const { return at(words - 1); }
};

class Timeline {
 public:
  // How many words have a time.
  [[nodiscard]] std::int64_t size() const { return size_; }
  // `run` must not start before the last word.
  void append(Run run);

  // The run that starts at `word`; it has no words if that word has no time yet. Words before the
  // first, and forgotten ones, passed at time 0.
  [[nodiscard]] Run from(std::int64_t word) const;
  // How many words pass in cycles before `cycle`.
  [[nodiscard]] std::int64_t count_before(Cycles cycle) const {
    return count_by(to_ticks(cycle - 1_cycles));
  }
  [[nodiscard]] std::int64_t count_by(Ticks latest) const;
  void forget_before(Cycles cycle);

 private:
  struct Entry {
    std::int64_t first_word = 0;
    Run run;
  };

  std::deque<Entry> entries_;
  std::int64_t size_ = 0;
};

}  // namespace wafersim

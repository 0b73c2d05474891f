// Quantities that must not be mixed up: cycles, bytes, seconds, frequencies and data rates.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>

namespace wafersim {

// A whole number of `Unit`. It adds to its own kind and scales by plain integers.
template <class Unit>
class Count {
 public:
  constexpr Count() = default;
  constexpr explicit Count(std::int64_t count) : count_(count) {}

  [[nodiscard]] constexpr std::int64_t count() const { return count_; }

  constexpr auto operator<=>(const Count&) const = default;
  // GCC 12 makes slower code of these when it has to derive them.
  friend constexpr bool operator<(Count a, Count b) { return a.count_ < b.count_; }
  friend constexpr bool operator>(Count a, Count b) { return a.count_ > b.count_; }
  friend constexpr bool operator<=(Count a, Count b) { return a.count_ <= b.count_; }
  friend constexpr bool operator>=(Count a, Count b) { return a.count_ >= b.count_; }
  constexpr Count& operator+=(Count other) { return *this = *this + other; }
  constexpr Count& operator-=(Count other) { return *this = *this - other; }
  friend constexpr Count operator+(Count a, Count b) { return Count{a.count_ + b.count_}; }
  friend constexpr Count operator-(Count a, Count b) { return Count{a.count_ - b.count_}; }
  friend constexpr Count operator*(Count a, std::int64_t n) { return Count{a.count_ * n}; }
  friend constexpr Count operator*(std::int64_t n, Count a) { return a * n; }
  friend constexpr std::int64_t operator/(Count a, Count b) { return a.count_ / b.count_; }

 private:
  std::int64_t count_ = 0;
};

// A duration, or a moment counted from the start of the run.
using Cycles = Count<struct CycleUnit>;
using Bytes = Count<struct ByteUnit>;

constexpr Cycles operator""_cycles(unsigned long long count) {
  return Cycles{static_cast<std::int64_t>(count)};
}

// Later than any moment of a run, with room to add a latency.
inline constexpr Cycles kNever{std::numeric_limits<std::int64_t>::max() / 2};

// These take and give values, for which GCC 12 needs no branch, as it often does for std::min.
constexpr Cycles earlier_of(Cycles a, Cycles b) {
  return Cycles{a.count() < b.count() ? a.count() : b.count()};
}
constexpr Cycles later_of(Cycles a, Cycles b) {
  return Cycles{a.count() > b.count() ? a.count() : b.count()};
}

struct Seconds {
  double value = 0;
  auto operator<=>(const Seconds&) const = default;
};

struct Hertz {
  double value = 0;
  auto operator<=>(const Hertz&) const = default;
};

struct BitRate {
  double per_second = 0;
  auto operator<=>(const BitRate&) const = default;
};

constexpr double microseconds(Cycles cycles, Hertz clock) {
  return static_cast<double>(cycles.count()) * 1e6 / clock.value;
}

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

}  // namespace wafersim

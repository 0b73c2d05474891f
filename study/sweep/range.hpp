// Ranges of values as text: `1..8`, `10..100 step 10`, `1..4096 x2`, `0..200us step 50us`.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/setting.hpp"
#include "base/value.hpp"

namespace wafersim {

inline constexpr std::size_t kMostPoints = 10'000;

// The values of the range, or nothing if `setting` does not start like one. The end is included if
// a step lands on it. Throws InputError for a malformed range, or one of more than kMostPoints.
std::optional<std::vector<Value>> expand_range(const Setting& setting);

// A value of the type of `like` with `number` base units, rounded for a type that counts. Unset if
// the type is not a single number, or cannot hold this one.
Value with_magnitude(const Value& like, double number);

// `number` to 15 digits, so that 0.1 + 0.2 is written as 0.3.
double tidy(double number);

}  // namespace wafersim

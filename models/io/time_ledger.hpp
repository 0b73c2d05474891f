// The cycles that a run spent on account of each machine key, for naming its bottleneck.
#pragma once

#include <map>
#include <string_view>

#include "base/units.hpp"

namespace wafersim {

using TimeLedger = std::map<std::string_view, Cycles>;

// The entry for time in which the driver chose to do nothing, which no key can shorten.
inline constexpr std::string_view kHostPauses = "kernel";

}  // namespace wafersim

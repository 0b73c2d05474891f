// All that can be seen of a run, as text for comparing two of them.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "host/run_outcome.hpp"
#include "models/wafer.hpp"

namespace wafersim {

std::uint64_t digest(std::span<const Word> words);

// The first line has the status and the simulator's steps, which may differ between equal runs.
// Throws std::logic_error if the counters contradict each other.
std::string observed(const RunOutcome& outcome, const Wafer& wafer);

}  // namespace wafersim

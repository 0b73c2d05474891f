// The two ends of a point's own process: what it does, and what its parent makes of how it ended.
#pragma once

#include "study/runner/point.hpp"
#include "study/runner/subprocess.hpp"

namespace wafersim {

// Simulates `point`, prints its result, and ends the process without tearing the model down.
[[noreturn]] void simulate_in_child(const StudyPoint& point);

PointResult result_of_child(const StudyPoint& point, const Subprocess& ended);

}  // namespace wafersim

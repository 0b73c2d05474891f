// Runs points as a Slurm job array, with the results that run_points() would give.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "study/runner/runner.hpp"

namespace wafersim {

// The nodes must see `shared_folder`, the working folder and this program at the same paths.
// An array that a killed sweep left there is cancelled first.
// `limits.jobs` caps the tasks that run at once. Throws InputError if Slurm refuses or is missing.
std::vector<PointResult> run_points_on_slurm(std::span<const StudyPoint> points,
                                             const RunnerLimits& limits,
                                             const RunnerObserver& observer,
                                             const std::filesystem::path& shared_folder);

}  // namespace wafersim

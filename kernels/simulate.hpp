// Runs one kernel on one machine. SystemC elaborates once, so a process can do this only once.
#pragma once

#include "host/run_outcome.hpp"
#include "kernels/kernel.hpp"
#include "models/config.hpp"
#include "models/placement.hpp"

namespace wafersim {

struct RunResult : RunOutcome {
  Placement placement;
  Metrics metrics;
};

// Throws InputError if the scenario cannot run. Every other outcome is a status.
RunResult simulate(const Config& config, Kernel& kernel, const ProgressObserver& observer = {});

}  // namespace wafersim

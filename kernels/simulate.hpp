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

// Prepares and places `kernel`. Throws InputError if it does not fit the machine, or if its
// simulation would not fit in memory.
Placement prepare(const Config& config, Kernel& kernel, const Observation& observation = {});

// Throws InputError if the scenario cannot run. Every other outcome is a status.
RunResult simulate(const Config& config, Kernel& kernel, const ProgressObserver& observer = {},
                   const Observation& observation = {});
// The same for a kernel that prepare() has placed.
RunResult simulate(const Config& config, Kernel& kernel, const Placement& placement,
                   const ProgressObserver& observer, const Observation& observation);

}  // namespace wafersim

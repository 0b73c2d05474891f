#include "kernels/simulate.hpp"

#include <malloc.h>

#include "base/errors.hpp"
#include "host/session.hpp"
#include "models/wafer.hpp"

namespace wafersim {

Placement prepare(const Config& config, Kernel& kernel, const Observation& observation) {
  kernel.expect(observation);
  const Placement placement = place(config, kernel.prepare(config));
  require_memory(placement.core, footprint(config, placement.core, kernel.demand(), observation));
  return placement;
}

RunResult simulate(const Config& config, Kernel& kernel, const ProgressObserver& observer,
                   const Observation& observation) {
  return simulate(config, kernel, prepare(config, kernel, observation), observer, observation);
}

RunResult simulate(const Config& config, Kernel& kernel, const Placement& placement,
                   const ProgressObserver& observer, const Observation& observation) {
  RunResult result;
  result.placement = placement;
  // Both are left to the end of the process.
  static auto* const wafer =
      new Wafer("wse", config, result.placement, observation, kernel.needs_pes());
  static auto* const session =
      new Session("host", *wafer, [&](Runtime& runtime) { kernel.drive(runtime, result.metrics); });
  try {
    kernel.layout(*wafer);
    // The model allocates in large blocks, so it would never reuse what the layout has freed.
    malloc_trim(0);
    static_cast<RunOutcome&>(result) = session->run(observer, kernel.labels());
  } catch (const Fault& fault) {
    result.status = Status::kFailed;
    result.message = fault.what();
  }
  return result;
}

}  // namespace wafersim

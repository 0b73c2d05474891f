// The figures of a run's report that show where on the wafer things happened.
#pragma once

#include "kernels/simulate.hpp"
#include "study/report/page.hpp"

namespace wafersim {

// Adds maps of links, stalls and PEs, unless the run has no statistics.
void add_heat_maps(ReportPage& page, const RunResult& result, const MemcpyConfig& memcpy);

}  // namespace wafersim

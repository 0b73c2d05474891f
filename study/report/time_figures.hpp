// The figures of a run's report that show where its time went. Each is left out if it would be
// empty.
#pragma once

#include "host/run_outcome.hpp"
#include "study/report/page.hpp"

namespace wafersim {

void add_phases(ReportPage& page, const RunOutcome& run, Hertz clock);
void add_timeline(ReportPage& page, const RunOutcome& run, Hertz clock);

}  // namespace wafersim

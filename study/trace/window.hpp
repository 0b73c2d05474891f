// Reads which PEs and which cycles a trace covers.
#pragma once

#include "models/instruments/records.hpp"
#include "study/trace/options.hpp"

namespace wafersim {

// For a program of `core` PEs. Throws InputError.
TraceWindow read_trace_window(const TraceOptions& options, Size core, Hertz clock);

}  // namespace wafersim

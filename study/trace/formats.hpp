// The two formats of a trace. Each file starts with its signature, and equal runs give equal bytes.
#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>

#include "host/run_outcome.hpp"
#include "study/output.hpp"

namespace wafersim {

struct TracedRun {
  const RunOutcome& outcome;
  TraceWindow window;
  Hertz clock;

  // Where the window or the run ends, whichever is first.
  [[nodiscard]] Cycles end() const { return std::min(window.to, outcome.cycles); }
  [[nodiscard]] bool shows(Cycles start, Cycles stop) const {
    return start < window.to && (stop > window.from || start >= window.from);
  }
  // When `cycle` starts, on a clock with so many ticks in a second.
  [[nodiscard]] std::int64_t ticks(Cycles cycle, double per_second) const {
    return std::llround(static_cast<double>(cycle.count()) * (per_second / clock.value));
  }
};

// The JSON trace events that Perfetto opens.
inline constexpr std::string_view kPerfettoSignature = R"({"otherData":{"generator":"wafersim )";
void print_perfetto(OutputStream& out, const TracedRun& run);

// A value change dump, for waveform viewers.
inline constexpr std::string_view kVcdSignature = "$version wafersim ";
void print_vcd(OutputStream& out, const TracedRun& run);

}  // namespace wafersim

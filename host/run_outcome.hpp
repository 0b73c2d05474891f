// How a run ended, and what the machine and the host runtime counted.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "host/command_record.hpp"
#include "models/instruments/records.hpp"
#include "models/io/phases.hpp"

namespace wafersim {

enum class Status : std::uint8_t { kOk, kFailed, kDeadlock, kLimit };

struct RunOutcome {
  Status status = Status::kOk;
  // Why the status is not ok; it may have several lines.
  std::string message;
  Cycles cycles;
  std::int64_t wavelet_hops = 0;
  std::vector<CommandRecord> host;
  // They add up to `cycles`, the longest first.
  std::vector<PhaseShare> phases;
  // The key behind the longest phase.
  std::string bottleneck;
  // Each is empty unless the run's Observation asked for it.
  Statistics statistics;
  Trace trace;
};

struct Progress {
  Cycles now;
  std::int64_t commands_issued = 0;
  std::int64_t commands_completed = 0;
};

// Called many times a second while a long run is under way.
using ProgressObserver = std::function<void(const Progress&)>;

}  // namespace wafersim

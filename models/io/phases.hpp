// Splits a run's time into phases that add up. Several things go on at once, so each cycle belongs
// to the first phase, in the order below, that was under way in it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/units.hpp"

namespace wafersim {

enum class Phase : std::uint8_t {
  kCommands,
  kWafer,
  kTransfer,
  kRestart,
  kStaging,
  kHostCalls,
  kNetwork,
  kHostPause,
};

constexpr std::string_view name_of(Phase phase) {
  constexpr std::array<std::string_view, 8> kNames{
      "commands", "wafer", "transfer", "restart", "staging", "host_calls", "network", "host_pause"};
  return kNames[static_cast<std::size_t>(phase)];
}

// A phase, and the key that sets its length.
struct Cause {
  Phase phase;
  std::string_view key;
  auto operator<=>(const Cause&) const = default;
};

// Kernels, and any other wait for the wafer.
inline constexpr Cause kWaferWork{Phase::kWafer, "fabric.clock"};

struct PhaseShare {
  Cause cause;
  Cycles cycles;
};

class PhaseLog {
 public:
  void add(Cause cause, Cycles from, Cycles to) {
    if (from < to) {
      spans_.push_back({cause, from, to});
    }
  }

  // The shares of the first `total` cycles, the largest first. Cycles with no span go to the wafer.
  [[nodiscard]] std::vector<PhaseShare> split(Cycles total) const;

 private:
  struct Span {
    Cause cause;
    Cycles from;
    Cycles to;
  };
  std::vector<Span> spans_;
};

}  // namespace wafersim

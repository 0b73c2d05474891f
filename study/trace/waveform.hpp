// A trace as signals and the moments at which they change, which is how a VCD tells it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "study/trace/formats.hpp"

namespace wafersim {

struct Waveform {
  enum class Shape : std::uint8_t { kFlag, kTask, kLink };

  struct Signal {
    // As in "host" or "pe_3_0".
    std::string scope;
    std::string name;
    Shape shape{};
  };

  // What a signal shows while it is active.
  struct Payload {
    Word word = 0;
    // A task or a color.
    std::uint8_t id = 0;
    bool control = false;
  };

  struct Edge {
    Cycles cycle;
    std::uint32_t signal = 0;
    bool rising = false;
    Payload payload;
  };

  explicit Waveform(const TracedRun& run);

  std::vector<Signal> signals;
  // Every signal's number, with those of a scope together: the host, then PEs row by row.
  std::vector<std::uint32_t> listing;
  // Within the window, by cycle and then by signal. Spans on a flag may overlap.
  std::vector<Edge> edges;
};

}  // namespace wafersim

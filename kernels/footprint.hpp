// How much of the host's memory a simulation takes, estimated before anything is built.
#pragma once

#include <optional>
#include <vector>

#include "base/geometry.hpp"
#include "base/units.hpp"
#include "models/config.hpp"
#include "models/instruments/records.hpp"

namespace wafersim {

// Calls of the host's runtime that are all alike.
struct HostCalls {
  CommandKind kind = CommandKind::kLaunch;
  bool nonblock = false;
  std::int64_t count = 0;
};

// What a kernel adds to the bare tiles, over the whole rectangle.
struct Demand {
  // The PE memory that it writes, and the host's arrays.
  Bytes data{};
  // What it takes besides when statistics are kept, other than their meters.
  Bytes for_statistics{};
  // The most that prepare() holds at once, if it frees much of that before the run.
  Bytes to_prepare{};
  // One for each color of each router; if left out, a usual number for each tile.
  std::optional<std::int64_t> lanes{};
  // The PEs' input and output queues.
  std::int64_t queues = 0;
  // Fabric operations that are live at once.
  std::int64_t operations = 0;
  // They matter from a few thousand on.
  std::vector<HostCalls> calls{};
  // What PEs stream to the host, which may wait in the east buffers.
  Bytes streamed_out{};
  // What each tile has beside its router, if that is not a PE.
  std::optional<Bytes> ramp_device{};
};

// What to add to Demand::data for each send of so many words that is under way.
Bytes send_bytes(std::int64_t words);

// It leaves out the events of a trace.
Bytes footprint(const Config& config, Size core, const Demand& demand,
                const Observation& observation = {});

// Throws InputError if `needed` exceeds the machine's memory or a limit on this process.
void require_memory(Size core, Bytes needed);
// The same for the bare tiles, before a kernel knows its demand.
void require_memory_for_tiles(const Config& config, Size core);

}  // namespace wafersim

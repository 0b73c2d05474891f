// How much of the host's memory a simulation takes, estimated before anything is built.
#pragma once

#include <optional>

#include "base/geometry.hpp"
#include "base/units.hpp"
#include "models/config.hpp"

namespace wafersim {

// What a kernel adds to the bare tiles, over the whole rectangle.
struct Demand {
  // The PE memory that it writes, and the host's arrays.
  Bytes data{};
  // Routes and PE queues; if left out, a usual number for each tile.
  std::optional<std::int64_t> lanes{};
  // Fabric operations that are live at once.
  std::int64_t operations = 0;
  // What each tile has beside its router, if that is not a PE.
  std::optional<Bytes> ramp_device{};
};

Bytes footprint(const FabricConfig& fabric, Size core, const Demand& demand);

// Throws InputError if `needed` exceeds the machine's memory or a limit on this process.
void require_memory(Size core, Bytes needed);
// The same for the bare tiles, before a kernel knows its demand.
void require_memory_for_tiles(const FabricConfig& fabric, Size core);

}  // namespace wafersim

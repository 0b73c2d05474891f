#include "kernels/footprint.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/memory_ceiling.hpp"
#include "models/io/row.hpp"
#include "models/pe/pe.hpp"

namespace wafersim {
namespace {

void refuse_beyond_ceiling(Size core, Bytes needed, std::string_view how_near) {
  if (const MemoryCeiling ceiling = memory_ceiling(); needed > ceiling.bytes) {
    throw InputError(
        "kernel", fmt::format("needs {} {} of memory to simulate on {} x {} PEs, but {}; use "
                              "fewer PEs or less data, or give wafersim more memory",
                              how_near, rounded(needed), core.width, core.height, ceiling.text()));
  }
}

// The sizes below that are plain numbers were measured, with the room that lists keep to grow.

Bytes tile_bytes(const Config& config, Size core, const Demand& demand, bool statistics) {
  // For a PE or a router: SystemC's name table and lists of children, and the wheel's entries.
  constexpr Bytes kModuleBookkeeping{390};
  // A list's entry for a part.
  constexpr Bytes kPartBookkeeping{16};
  // A meter, and its rows in the statistics.
  constexpr Bytes kTileStatistics{280};
  constexpr Bytes kLaneStatistics{240};
  constexpr std::int64_t kUsualLanes = 7;
  constexpr std::int64_t kUsualQueueDepth = 4;
  const auto lane_of = [&](std::int64_t depth) {
    return Bytes{sizeof(Lane)} + kPartBookkeeping + (Bytes{sizeof(Slot)} * depth);
  };
  const Bytes tile = demand.ramp_device.value_or(Bytes{sizeof(Pe)} + kModuleBookkeeping) +
                     Bytes{sizeof(Router)} + kModuleBookkeeping +
                     (statistics ? kTileStatistics : Bytes{});
  const Bytes lane = lane_of(config.fabric.buffer_depth) + (statistics ? kLaneStatistics : Bytes{});
  return (tile * core.area()) + (lane * demand.lanes.value_or(kUsualLanes * core.area())) +
         (lane_of(kUsualQueueDepth) * demand.queues) +
         ((Bytes{sizeof(Thread)} + kPartBookkeeping) * demand.operations);
}

Bytes call_bytes(const Config& config, Size core, const HostCalls& calls, bool statistics) {
  // The command, its record, and that in the result's JSON.
  constexpr Bytes kCall{1100};
  // A span of the phase log, until the run's end has sorted them all.
  constexpr Bytes kSpan{300};
  constexpr std::int64_t kSpansOfAWait = 3;
  const Bytes on_channel = kSpan + (statistics ? Bytes{2 * sizeof(ChannelTransfer)} : Bytes{});
  const int channels =
      calls.kind == CommandKind::kLaunch ? 0 : std::min(config.memcpy.channels, core.height);
  Bytes each = kCall + (on_channel * channels);
  if (!calls.nonblock) {
    each += kSpan * kSpansOfAWait;
  } else if (calls.kind != CommandKind::kH2d) {
    // With no words to hold them back, these pile up in the rows.
    each += Bytes{sizeof(RowJob)} * core.height;
  }
  return each * calls.count;
}

Bytes parked_bytes(const Config& config, Size core, Bytes streamed_out) {
  // A word in a buffer, and the times at which it passes.
  constexpr Bytes kParkedWord{26};
  const Bytes room = config.memcpy.buffer_size * config.memcpy.east_buf * core.height;
  return kParkedWord * (std::min(streamed_out, room).count() / kWordBytes);
}

}  // namespace

Bytes send_bytes(std::int64_t words) {
  // Those of its two ends, and of their routers.
  constexpr Bytes kLeases{500};
  return words < Trains::kShortest ? Bytes{} : (Bytes{kWordBytes} * words) + kLeases;
}

Bytes footprint(const Config& config, Size core, const Demand& demand,
                const Observation& observation) {
  constexpr Bytes kProgram{16 << 20};
  const bool statistics = observation.statistics || observation.trace;
  Bytes to_run = demand.data + tile_bytes(config, core, demand, statistics) +
                 parked_bytes(config, core, demand.streamed_out);
  to_run += statistics ? demand.for_statistics : Bytes{};
  for (const HostCalls& calls : demand.calls) {
    to_run += call_bytes(config, core, calls, statistics);
  }
  return kProgram + std::max(demand.to_prepare, to_run);
}

void require_memory(Size core, Bytes needed) { refuse_beyond_ceiling(core, needed, "about"); }

void require_memory_for_tiles(const Config& config, Size core) {
  refuse_beyond_ceiling(core, footprint(config, core, {.lanes = 0}), "more than");
}

}  // namespace wafersim

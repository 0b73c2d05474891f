#include "kernels/footprint.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/memory_ceiling.hpp"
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

}  // namespace

Bytes footprint(const FabricConfig& fabric, Size core, const Demand& demand) {
  constexpr Bytes kProgram{16 << 20};
  // SystemC's name table and lists of children, and the wheel's entries.
  constexpr Bytes kTileBookkeeping{600};
  // A list's entry for a part, with its room to grow.
  constexpr Bytes kPartBookkeeping{16};
  constexpr std::int64_t kUsualLanes = 7;
  const Bytes tile =
      demand.ramp_device.value_or(Bytes{sizeof(Pe)}) + Bytes{sizeof(Router)} + kTileBookkeeping;
  const Bytes lane =
      Bytes{sizeof(Lane)} + kPartBookkeeping + (Bytes{sizeof(Slot)} * fabric.buffer_depth);
  const Bytes operation = Bytes{sizeof(Thread)} + kPartBookkeeping;
  return kProgram + (tile * core.area()) +
         (lane * demand.lanes.value_or(kUsualLanes * core.area())) +
         (operation * demand.operations) + demand.data;
}

void require_memory(Size core, Bytes needed) { refuse_beyond_ceiling(core, needed, "about"); }

void require_memory_for_tiles(const FabricConfig& fabric, Size core) {
  refuse_beyond_ceiling(core, footprint(fabric, core, {.lanes = 0}), "more than");
}

}  // namespace wafersim

#include "kernels/footprint.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/errors.hpp"
#include "base/group_memory.hpp"
#include "models/pe/pe.hpp"

namespace wafersim {
namespace {

struct Ceiling {
  Bytes bytes;
  const char* what;
};

Ceiling lowest_ceiling() {
  std::vector<Ceiling> ceilings{
      {Bytes{sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE)}, "this computer has"}};
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{};
        getrlimit(resource, &limit) == 0 && std::in_range<std::int64_t>(limit.rlim_cur)) {
      // These also count what is reserved and not used: libraries, stacks and the ends of arenas.
      constexpr Bytes kMostUnused{96 << 20};
      const auto bytes = static_cast<std::int64_t>(limit.rlim_cur);
      ceilings.push_back(
          {Bytes{bytes} - std::min(Bytes{bytes / 8}, kMostUnused), "this process may use"});
    }
  }
  if (const std::optional<Bytes> limit = group_memory_limit()) {
    ceilings.push_back({*limit, "this container or job may use"});
  }
  return std::ranges::min(ceilings, {}, &Ceiling::bytes);
}

void refuse_beyond_ceiling(Size core, Bytes needed, std::string_view how_near) {
  if (const Ceiling ceiling = lowest_ceiling(); needed > ceiling.bytes) {
    throw InputError("kernel",
                     fmt::format("needs {} {} of memory to simulate on {} x {} PEs, but {} {}; use "
                                 "fewer PEs or less data, or give wafersim more memory",
                                 how_near, rounded(needed), core.width, core.height, ceiling.what,
                                 rounded(ceiling.bytes)));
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

std::string rounded(Bytes bytes) {
  const double megabytes = static_cast<double>(bytes.count()) / 1e6;
  return megabytes < 1000 ? fmt::format("{:.0f} MB", megabytes)
                          : fmt::format("{:.1f} GB", megabytes / 1000);
}

}  // namespace wafersim

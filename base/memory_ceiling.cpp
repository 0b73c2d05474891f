#include "base/memory_ceiling.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/group_memory.hpp"

namespace wafersim {

std::string MemoryCeiling::text() const { return fmt::format("{} {}", whose, rounded(bytes)); }

MemoryCeiling memory_ceiling() {
  std::vector<MemoryCeiling> ceilings{
      {Bytes{sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE)}, "this computer has"}};
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{};
        getrlimit(resource, &limit) == 0 && std::in_range<std::int64_t>(limit.rlim_cur)) {
      // These also count what is reserved and not used. Aligning the arenas' blocks takes up to an
      // eighth. Libraries, stacks and the last blocks take more, but less in a small run.
      constexpr Bytes kMostUnfilled{48 << 20};
      const Bytes whole{static_cast<std::int64_t>(limit.rlim_cur)};
      const Bytes eighth{whole.count() / 8};
      ceilings.push_back(
          {whole - eighth - std::min(eighth, kMostUnfilled), "this process may use"});
    }
  }
  if (const std::optional<Bytes> limit = group_memory_limit()) {
    ceilings.push_back({*limit, "this container or job may use"});
  }
  return std::ranges::min(ceilings, {}, &MemoryCeiling::bytes);
}

std::string rounded(Bytes bytes) {
  const double megabytes = static_cast<double>(bytes.count()) / 1e6;
  return megabytes < 1000 ? fmt::format("{:.0f} MB", megabytes)
                          : fmt::format("{:.1f} GB", megabytes / 1000);
}

}  // namespace wafersim

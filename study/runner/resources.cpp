#include "study/runner/resources.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "base/group_memory.hpp"

namespace wafersim {
namespace {

Bytes from_pages(std::int64_t pages) { return Bytes{pages * ::sysconf(_SC_PAGESIZE)}; }

Bytes free_memory() {
  std::ifstream lines("/proc/meminfo");
  for (std::string word; lines >> word;) {
    if (std::int64_t kibibytes = 0; word == "MemAvailable:" && lines >> kibibytes) {
      return Bytes{kibibytes << 10};
    }
  }
  return from_pages(::sysconf(_SC_PHYS_PAGES));
}

}  // namespace

int usable_cores() {
  cpu_set_t cores{};
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0
             ? CPU_COUNT(&cores)
             : static_cast<int>(std::max(1L, ::sysconf(_SC_NPROCESSORS_ONLN)));
}

Bytes usable_memory() {
  const Bytes free = free_memory();
  return std::min(free, group_memory_limit().value_or(free));
}

Bytes resident_memory(pid_t process) {
  std::int64_t mapped = 0;
  std::int64_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> mapped >> resident;
  return from_pages(resident);
}

}  // namespace wafersim

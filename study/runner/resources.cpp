#include "study/runner/resources.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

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

// The least of `most` and the limits of `group` and of the groups above it.
Bytes within_group(Bytes most, const char* mount, std::filesystem::path group, const char* file) {
  for (;; group = group.parent_path()) {
    if (std::int64_t limit = 0; std::ifstream(mount / group.relative_path() / file) >> limit) {
      most = std::min(most, Bytes{limit});
    }
    if (!group.has_relative_path()) {
      return most;
    }
  }
}

}  // namespace

int usable_cores() {
  cpu_set_t cores{};
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0
             ? CPU_COUNT(&cores)
             : static_cast<int>(std::max(1L, ::sysconf(_SC_NPROCESSORS_ONLN)));
}

Bytes usable_memory() {
  Bytes most = free_memory();
  std::ifstream lines("/proc/self/cgroup");
  for (std::string line; std::getline(lines, line);) {
    const std::string group = line.substr(line.rfind(':') + 1);
    if (line.starts_with("0::")) {
      most = within_group(most, "/sys/fs/cgroup", group, "memory.max");
    } else if (line.find(":memory:") != std::string::npos) {
      most = within_group(most, "/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
    }
  }
  return most;
}

Bytes resident_memory(pid_t process) {
  std::int64_t mapped = 0;
  std::int64_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> mapped >> resident;
  return from_pages(resident);
}

}  // namespace wafersim

#include "base/group_memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

namespace wafersim {

std::optional<Bytes> group_memory_limit() {
  std::optional<Bytes> least;
  const auto climb = [&](const char* mount, std::filesystem::path group, const char* file) {
    for (;; group = group.parent_path()) {
      if (std::int64_t limit = 0; std::ifstream(mount / group.relative_path() / file) >> limit) {
        least = std::min(least.value_or(Bytes{limit}), Bytes{limit});
      }
      if (!group.has_relative_path()) {
        return;
      }
    }
  };
  std::ifstream lines("/proc/self/cgroup");
  for (std::string line; std::getline(lines, line);) {
    const std::string group = line.substr(line.rfind(':') + 1);
    if (line.starts_with("0::")) {
      climb("/sys/fs/cgroup", group, "memory.max");
    } else if (line.find(":memory:") != std::string::npos) {
      climb("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
    }
  }
  return least;
}

}  // namespace wafersim

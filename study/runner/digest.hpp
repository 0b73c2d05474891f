// Short names for everything that a point's result depends on.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "study/runner/point.hpp"

namespace wafersim {

inline constexpr const char* kThisProgram = "/proc/self/exe";

// The digest of this program's own file, since a rebuild can change results and not the version.
const std::string& program_digest();

class InputDigests {
 public:
  // Covers every resolved key, the contents of the files that keys name, and the program. Empty if
  // the point does not load, or names something other than a readable, ordinary file.
  std::optional<std::string> of(const StudyPoint& point);

 private:
  std::optional<std::string> of_file(const std::filesystem::path& path);

  // By a file's identity and time of change, so that a large matrix is read once.
  std::map<std::string, std::optional<std::string>> files_;
};

}  // namespace wafersim

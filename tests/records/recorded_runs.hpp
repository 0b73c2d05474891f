// A fixture that runs the built program with any options, to read the files that it writes.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tests/scratch_folder.hpp"

namespace wafersim {

class RecordedRuns : public ScratchFolder {
 protected:
  static constexpr const char* kCorner = "tests/records/corner";

  // Returns the exit status. `scenario` is a path in the repository, without its ending.
  static int run(std::string_view scenario, std::string_view options) {
    const std::string command =
        fmt::format("'{}' run '{}/{}.yaml' {} >stdout 2>stderr", WAFERSIM_BINARY,
                    WAFERSIM_SOURCE_DIR, scenario, options);
    const int status = std::system(command.c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
  static nlohmann::json read_json(const std::string& path) {
    return nlohmann::json::parse(read(path));
  }
};

}  // namespace wafersim

// A fixture that runs the built program through a shell, as a user would.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

#include "tests/scratch_folder.hpp"

namespace wafersim {

class ProgramRuns : public ScratchFolder {
 protected:
  // Returns the exit status, or -1 after a signal. What it prints goes to the files `stdout` and
  // `stderr`, unless `arguments` redirect it.
  static int run_wafersim(const std::string& arguments, const std::string& shell_setup = ":") {
    const int status = std::system(
        fmt::format("{}; '{}' >stdout 2>stderr {}", shell_setup, WAFERSIM_BINARY, arguments)
            .c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  static nlohmann::json read_json(const std::string& path) {
    return nlohmann::json::parse(read(path));
  }
};

}  // namespace wafersim

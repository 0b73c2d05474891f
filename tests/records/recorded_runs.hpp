// A fixture that runs the built program with any options, to read the files that it writes.
#pragma once

#include <fmt/core.h>

#include "tests/program_runs.hpp"

namespace wafersim {

class RecordedRuns : public ProgramRuns {
 protected:
  static constexpr const char* kCorner = "tests/records/corner";

  // Returns the exit status. `scenario` is a path in the repository, without its ending.
  static int run(std::string_view scenario, std::string_view options) {
    return run_wafersim(fmt::format("run '{}/{}.yaml' {}", WAFERSIM_SOURCE_DIR, scenario, options));
  }
};

}  // namespace wafersim

// The commands that run many points, and what they share. Each throws InputError or OutputError.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "study/runner/runner.hpp"

namespace wafersim {

// The options as they were typed. Those left out are empty.
struct RunnerOptions {
  std::optional<int> jobs;
  std::string timeout;
  std::string memory;

  [[nodiscard]] RunnerLimits limits() const;
};

struct SweepOptions : ScenarioOptions {
  bool json = false;
  // Empty to write no files.
  std::string out;
  RunnerOptions runner;
  std::vector<std::string> varied;
  bool slurm = false;
};

struct SensitivityOptions : ScenarioOptions {
  bool json = false;
  RunnerOptions runner;
  double factor = 2;
};

struct ValidateOptions {
  RunnerOptions runner;
  // Ids and paths; none for every built-in case.
  std::vector<std::string> cases;
  std::vector<std::string> overrides;
  std::string matrix;
  bool json = false;
};

ExitStatus sweep_command(const SweepOptions& options);
ExitStatus sensitivity_command(const SensitivityOptions& options);
ExitStatus validate_command(const ValidateOptions& options);

// The status with which `run` would have exited.
ExitStatus exit_status_of(Ending ending);

}  // namespace wafersim

// The commands, apart from the parsing of their arguments. Each throws InputError or OutputError.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "study/trace/options.hpp"

namespace wafersim {

enum class ExitStatus : std::uint8_t { kOk, kFailed, kBadInput, kDeadlock, kLimit };

struct ScenarioOptions {
  std::string scenario;
  std::vector<std::string> overrides;
};

struct RunOptions : ScenarioOptions {
  bool json = false;
  // Empty to write no files.
  std::string out;
  TraceOptions trace;
};

ExitStatus run_command(const RunOptions& options);
ExitStatus check_command(const ScenarioOptions& options);

// An empty `topic` asks for the overview.
ExitStatus describe_command(const std::string& topic);

}  // namespace wafersim

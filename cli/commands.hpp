// The commands, apart from the parsing of their arguments. Each throws InputError or OutputError.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "study/trace/options.hpp"

namespace wafersim {

enum class ExitStatus : std::uint8_t { kOk, kFailed, kBadInput, kDeadlock, kLimit };

struct RunOptions {
  std::string scenario;
  std::vector<std::string> overrides;
  bool json = false;
  // Empty to write no files.
  std::string out;
  TraceOptions trace;
};

ExitStatus run_command(const RunOptions& options);
// It reads only the scenario and the overrides.
ExitStatus check_command(const RunOptions& options);

// An empty `topic` asks for the overview.
ExitStatus describe_command(const std::string& topic);

}  // namespace wafersim

#include "cli/study_commands.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/quantity.hpp"

namespace wafersim {

RunnerLimits RunnerOptions::limits() const {
  RunnerLimits limits;
  limits.jobs = jobs;
  if (jobs && *jobs < 1) {
    throw InputError(fmt::format("--jobs is {}, but must be at least 1", *jobs));
  }
  if (!timeout.empty()) {
    const auto bare = parse_real(timeout);
    limits.timeout = bare ? Seconds{*bare} : parse_seconds(timeout).value_or(Seconds{-1});
    if (limits.timeout.value < 0) {
      throw InputError(fmt::format(
          "--timeout is {}, but must be seconds, as in 90 or 500ms, or 0 for no limit", timeout));
    }
  }
  if (!memory.empty()) {
    limits.memory = parse_bytes(memory);
    if (limits.memory.value_or(Bytes{}) < Bytes{1 << 20}) {
      throw InputError(
          fmt::format("--memory is {}, but must be a size of 1 MiB or more, as in 8GiB", memory));
    }
  }
  return limits;
}

ExitStatus exit_status_of(Ending ending) {
  switch (ending) {
    case Ending::kOk:
      return ExitStatus::kOk;
    case Ending::kRefused:
    case Ending::kOutOfMemory:
      return ExitStatus::kBadInput;
    case Ending::kDeadlock:
      return ExitStatus::kDeadlock;
    case Ending::kLimit:
    case Ending::kTimeout:
      return ExitStatus::kLimit;
    default:
      return ExitStatus::kFailed;
  }
}

}  // namespace wafersim

// The outcome of a run in its two forms: JSON for programs, and a summary for people.
#pragma once

#include <string>
#include <string_view>

#include "kernels/inspect.hpp"
#include "kernels/simulate.hpp"
#include "study/scenario.hpp"

namespace wafersim {

// The version of the JSON layout.
inline constexpr int kResultFormat = 1;

constexpr std::string_view name_of(Status status) {
  switch (status) {
    case Status::kOk:
      return "ok";
    case Status::kDeadlock:
      return "deadlock";
    case Status::kLimit:
      return "limit";
    case Status::kFailed:
      break;
  }
  return "failed";
}

// Equal runs give equal bytes.
std::string result_json(const Scenario& scenario, const RunResult& result);

// Whether `text` has the marks of something that result_json() made.
bool is_result_json(std::string_view text);

std::string result_summary(const Scenario& scenario, const RunResult& result);
std::string check_summary(const Scenario& scenario, const Inspection& inspection);

}  // namespace wafersim

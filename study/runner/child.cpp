#include "study/runner/child.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>

#include "study/output.hpp"
#include "study/result.hpp"
#include "study/scenario.hpp"

namespace wafersim {
namespace {

[[noreturn]] void finish_child(const std::string& json) {
  print_output(json);
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace

void simulate_in_child(const StudyPoint& point) {
  try {
    Scenario scenario(point.layers());
    const RunResult result =
        scenario.locating_errors([&] { return simulate(scenario.config(), scenario.kernel()); });
    scenario.resolve(result.placement);
    finish_child(result_json(scenario, result));
  } catch (const InputError& error) {
    finish_child(without_verdict(point, Ending::kRefused, error.what()).json);
  } catch (const std::bad_alloc&) {
    // The parent writes the result, for which there may be no memory here.
    std::_Exit(ENOMEM);
  } catch (const std::exception& error) {
    finish_child(without_verdict(point, Ending::kCrashed,
                                 fmt::format("internal error in wafersim: {}", error.what()))
                     .json);
  }
}

PointResult result_of_child(const StudyPoint& point, const Subprocess& ended) {
  if (auto result = read_point_result(ended.output())) {
    return *std::move(result);
  }
  const int status = ended.status();
  if (WIFSIGNALED(status)) {
    return without_verdict(point, Ending::kCrashed,
                           fmt::format("its process ended by signal {} ({})", WTERMSIG(status),
                                       ::strsignal(WTERMSIG(status))));
  }
  if (WEXITSTATUS(status) == ENOMEM) {
    return without_verdict(point, Ending::kOutOfMemory, "the system refused it more memory");
  }
  return without_verdict(
      point, Ending::kCrashed,
      fmt::format("its process ended with status {} and no result", WEXITSTATUS(status)));
}

}  // namespace wafersim

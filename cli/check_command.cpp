#include <iostream>

#include "cli/commands.hpp"
#include "study/output.hpp"
#include "study/result.hpp"

namespace wafersim {

ExitStatus check_command(const ScenarioOptions& options) {
  Scenario scenario(options.scenario, options.overrides);
  const Inspection inspection =
      scenario.locating_errors([&] { return inspect(scenario.config(), scenario.kernel()); });
  print_output(check_summary(scenario, inspection));
  for (const std::string& flaw : inspection.flaws) {
    std::cerr << flaw << '\n';
  }
  if (inspection.unlisted_flaws != 0) {
    std::cerr << "and " << inspection.unlisted_flaws << " more\n";
  }
  return inspection.flaws.empty() ? ExitStatus::kOk : ExitStatus::kBadInput;
}

}  // namespace wafersim

// Texts that are made from the declarations of the keys, and so cannot fall behind them.
#pragma once

#include <string>
#include <vector>

namespace wafersim {

// The ready-made workloads and studies that are built into the program.
std::vector<std::string> example_names();
// A commented scenario that runs, for a kernel or an example. Throws InputError.
std::string starting_scenario(const std::string& name);

// A JSON schema of scenarios and presets.
std::string scenario_schema();

// The page docs/reference.md.
std::string scenario_reference();

}  // namespace wafersim

// Reads the input as a scenario, and compiles its `custom` program as far as a run's start.
#include "fuzzer.hpp"
#include "kernels/simulate.hpp"
#include "study/scenario.hpp"
#include "study/yaml_reader.hpp"

void wafersim::try_input(const std::string& text) {
  // The last two keep the input from naming a file, and the rectangle small enough to be quick.
  Scenario scenario(stack_layers(read_yaml({.name = "input", .text = text}),
                                 {"kernel.name=custom", "machine=cs2", "fabric.max_dims=24x20"}));
  prepare(scenario.config(), scenario.kernel());
  for (const std::string& flaw : scenario.kernel().flaws()) {
    demand_that(!flaw.empty(), "a flaw has a message");
  }
}

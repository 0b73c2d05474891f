#include "study/manual/declarations.hpp"

#include <fmt/core.h>

#include "study/layers.hpp"
#include "study/presets.hpp"
#include "study/yaml_reader.hpp"

namespace wafersim {

Scenario default_scenario(const std::string& kernel) {
  return Scenario(std::vector{read_override(fmt::format("{}={}", kKernelNameKey, kernel))});
}

std::map<std::string, std::vector<std::string>> words_by_key() {
  std::map<std::string, std::vector<std::string>> words{
      {std::string(kMachineKey), preset_names()}, {std::string(kKernelNameKey), kernel_names()}};
  for (const std::string& kernel : kernel_names()) {
    const Scenario scenario = default_scenario(kernel);
    for (const Keys* keys : {&scenario.machine_keys(), &scenario.kernel_keys()}) {
      for (const Key& key : keys->all()) {
        words.emplace(key.name(), std::holds_alternative<bool>(key.binding().like)
                                      ? std::vector<std::string>{"true", "false"}
                                      : key.binding().choices);
      }
    }
  }
  return words;
}

}  // namespace wafersim

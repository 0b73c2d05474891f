#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/suggest.hpp"
#include "base/text.hpp"
#include "study/manual/declarations.hpp"
#include "study/manual/manual.hpp"
#include "study/presets.hpp"

namespace wafersim {
namespace {

using Example = std::pair<std::string_view, std::string_view>;
constexpr auto kExamples = std::to_array<Example>({
#include "examples.inc"
});

// A key without a default is commented out.
std::string starter_lines(const Key& key, std::string_view section) {
  const std::string_view name = std::string_view{key.name()}.substr(section.size() + 1);
  const std::string comment = fmt::format("  # {}: {}", key.meaning(), key.accepts());
  return std::holds_alternative<std::monostate>(key.value())
             ? fmt::format("{}\n  # {}:  # if left out, {}\n", comment, name, key.value_text())
             : fmt::format("{}\n  {}: {}\n", comment, name, key.value_text());
}

std::string kernel_starter(const std::string& name, const KernelType& type) {
  const Scenario scenario = default_scenario(name);
  std::string parameters;
  for (const Key& key : scenario.kernel_keys().all()) {
    if (!std::holds_alternative<Setting>(key.binding().like)) {
      parameters += starter_lines(key, "kernel");
    }
  }
  return fmt::format(
      "# {}.\n"
      "# Simulate it with `wafersim run FILE`. `wafersim describe` lists the machine's keys.\n\n"
      "# {}, or the path of your own preset\nmachine: {}\n\n"
      "memcpy:\n{}\n"
      "kernel:\n  name: {}\n{}{}\n"
      "# `wafersim sweep FILE` runs every combination of these values.\n"
      "sweep:\n  memcpy.channels: [1, 2, 4]\n",
      type.summary, fmt::join(preset_names(), ", "), kRootPreset,
      starter_lines(*scenario.find_key("memcpy.channels"), "memcpy"), name, parameters,
      type.starter);
}

}  // namespace

std::vector<std::string> example_names() {
  std::vector<std::string> names(kExamples.size());
  std::ranges::transform(kExamples, names.begin(), &Example::first);
  return names;
}

std::string starting_scenario(const std::string& name) {
  if (const auto type = kernel_types().find(lower_case(name)); type != kernel_types().end()) {
    return kernel_starter(type->first, type->second);
  }
  const auto* const example = std::ranges::find(kExamples, lower_case(name), &Example::first);
  if (example == kExamples.end()) {
    throw InputError(fmt::format("init needs a kernel ({}) or an example ({}){}",
                                 one_of(kernel_names()), one_of(example_names()),
                                 name.empty() ? "" : ", but is given " + name));
  }
  return std::string(example->second);
}

}  // namespace wafersim

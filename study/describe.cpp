#include "study/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/suggest.hpp"
#include "base/text.hpp"
#include "study/layers.hpp"
#include "study/presets.hpp"
#include "study/provenance.hpp"
#include "study/scenario.hpp"

namespace wafersim {
namespace {

std::string key_entry(const Key& key) {
  return fmt::format("{}: {}\n    {}; default: {}\n", key.name(), key.meaning(), key.accepts(),
                     key.value_text());
}

bool is_under(const std::string& name, const std::string& section) {
  return section.empty() || name == section || name.starts_with(section + '.');
}

std::string entries_under(const Keys& keys, const std::string& section) {
  std::string text;
  for (const Key& key : keys.all()) {
    text += is_under(key.name(), section) ? key_entry(key) : "";
  }
  for (const Keys::Family& family : keys.families()) {
    text += is_under(family.name, section)
                ? fmt::format("{}.NAME: {}\n", family.name, family.meaning)
                : "";
  }
  return text;
}

std::string value_row(const std::string& label, const Key& key) {
  return fmt::format("{:<30} {:<25}  {}\n", label, key.value_text(), source_of(key));
}

// The comments that open a preset and its bases, which explain the names of the sources.
std::string preset_notes(const Scenario& machine) {
  std::vector<const Source*> seen;
  std::string text;
  for (const Key& key : machine.machine_keys().all()) {
    const std::optional<Origin>& origin = key.origin();
    if (origin && std::ranges::find(seen, origin->source.get()) == seen.end()) {
      seen.push_back(origin->source.get());
      text += fmt::format("\nFrom {}\n", origin->source->name);
      std::istringstream lines(origin->source->text);
      for (std::string line; std::getline(lines, line) && line.starts_with('#');) {
        text += line.size() > 1 ? fmt::format("  {}\n", trim(line.substr(1))) : "";
      }
    }
  }
  return text;
}

std::string describe_machine(const std::string& name) {
  const Scenario machine(name);
  std::string text;
  for (const Key& key : machine.machine_keys().all()) {
    text += value_row(key.name(), key);
  }
  return text + preset_notes(machine);
}

// Empty if the kernel has no parameter under `section`. Adds the parameters' names to `topics`.
std::string describe_kernel(const std::string& kernel_name, const std::string& section,
                            std::vector<std::string>& topics) {
  const KernelType& type = kernel_types().at(kernel_name);
  const auto kernel = type.make();
  Keys keys("kernel.");
  kernel->declare(keys);
  for (const Key& key : keys.all()) {
    topics.push_back(key.name());
  }
  const std::string entries = entries_under(keys, section);
  return entries.empty() && !section.empty()
             ? ""
             : fmt::format("{}: {}\n\n{}", kernel_name, type.summary, entries);
}

std::string values_by_preset(const std::string& key_name) {
  std::string text;
  for (const std::string& name : preset_names()) {
    const Scenario machine(name);
    if (const Key* key = machine.machine_keys().find(key_name)) {
      text += value_row(name, *key);
    }
  }
  return text.empty() ? "" : '\n' + text;
}

std::string kernel_list() {
  std::string text = "Kernels, for kernel.name\n";
  for (const auto& [name, type] : kernel_types()) {
    text += fmt::format("  {:<16} {}\n", name, type.summary);
  }
  return text;
}

std::string machine_list() {
  return fmt::format("Machines, for machine\n  {}, or the path of a preset; default: {}\n",
                     fmt::join(preset_names(), ", "), kRootPreset);
}

}  // namespace

std::string describe_all() {
  const Scenario machine(kRootPreset);
  return fmt::format("{}\n{}\nKeys, with the defaults of {}\n\n{}", kernel_list(), machine_list(),
                     kRootPreset, entries_under(machine.machine_keys(), ""));
}

std::string describe(const std::string& topic) {
  const std::string name = lower_case(topic);
  if (name == kMachineKey) {
    return machine_list();
  }
  if (name == kKernelNameKey) {
    return kernel_list();
  }
  std::vector<std::string> topics = preset_names();
  if (std::ranges::find(topics, name) != topics.end()) {
    return describe_machine(name);
  }
  if (kernel_types().contains(name)) {
    return describe_kernel(name, "", topics);
  }

  const Scenario machine(kRootPreset);
  std::string text = entries_under(machine.machine_keys(), name) + values_by_preset(name);
  for (const std::string& kernel_name : kernel_names()) {
    const std::string entries = describe_kernel(kernel_name, name, topics);
    text += text.empty() || entries.empty() ? entries : '\n' + entries;
    topics.push_back(kernel_name);
  }
  if (!text.empty()) {
    return text;
  }
  if (std::error_code missing; std::filesystem::is_regular_file(topic, missing)) {
    return describe_machine(topic);
  }

  for (const Key& key : machine.machine_keys().all()) {
    topics.push_back(key.name());
  }
  const std::string guess = did_you_mean(topic, topics);
  throw InputError(fmt::format("{} is not a kernel, a machine or a key; {}", topic,
                               guess.empty() ? "`wafersim describe` lists them" : guess));
}

}  // namespace wafersim

#include <fmt/format.h>

#include <deque>

#include "study/manual/declarations.hpp"
#include "study/manual/manual.hpp"
#include "study/presets.hpp"

namespace wafersim {
namespace {

constexpr std::string_view kReferenceHead = R"(# Scenario reference

Every key, as the program declares it. [Scenarios](scenarios.md) explains how to write values, and
`wafersim describe KEY` says where a preset's value comes from. `scripts/update-reference` writes
this page.
)";

std::string reference_row(const Key& key, const std::string& defaults) {
  return fmt::format("| `{}` | {} | {} | {} |\n", key.name(), key.meaning(), key.accepts(),
                     defaults);
}

std::string kernel_reference(const std::string& name, const KernelType& type) {
  std::string text =
      fmt::format("\n### `{}`\n\n{}.\n\n| Key | Meaning | Accepts | Default |\n|---|---|---|---|\n",
                  name, type.summary);
  const Scenario scenario = default_scenario(name);
  for (const Key& key : scenario.kernel_keys().all()) {
    text += reference_row(key, key.value_text());
  }
  for (const Keys::Family& family : scenario.kernel_keys().families()) {
    text += fmt::format("| `{}.NAME` | {} | | |\n", family.name, family.meaning);
  }
  return text;
}

// The default machine's value, and those of the presets that differ from it.
std::string preset_values(const Key& key, const std::deque<Scenario>& presets) {
  std::string text = key.value_text();
  for (const Scenario& preset : presets) {
    if (const Key& own = *preset.find_key(key.name()); own.value_text() != key.value_text()) {
      text += fmt::format("<br>`{}`: {}", preset.machine(), own.value_text());
    }
  }
  return text;
}

std::string machine_reference() {
  std::deque<Scenario> presets;
  for (const std::string& name : preset_names()) {
    presets.emplace_back(std::string_view{name});
  }
  std::map<std::string, std::string> rows_by_section;
  const Scenario root(kRootPreset);
  for (const Key& key : root.machine_keys().all()) {
    rows_by_section[key.name().substr(0, key.name().find('.'))] +=
        reference_row(key, preset_values(key, presets));
  }
  std::string text = fmt::format(
      "\n## The machine\n\n`machine` is {}, or the path of a preset. Values are those of `{}`, and "
      "of any preset that differs.\n",
      fmt::join(preset_names(), ", "), kRootPreset);
  for (const auto& [section, rows] : rows_by_section) {
    text += fmt::format("\n### `{}`\n\n| Key | Meaning | Accepts | Value |\n|---|---|---|---|\n{}",
                        section, rows);
  }
  return text;
}

}  // namespace

std::string scenario_reference() {
  std::string text = fmt::format("{}\n## Kernels\n\n`kernel.name` chooses one.\n", kReferenceHead);
  for (const auto& [name, type] : kernel_types()) {
    text += kernel_reference(name, type);
  }
  return text + machine_reference();
}

}  // namespace wafersim

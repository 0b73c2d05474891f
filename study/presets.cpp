#include "study/presets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/errors.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "study/layers.hpp"
#include "study/yaml_reader.hpp"

namespace wafersim {
namespace {

using BuiltIn = std::pair<std::string_view, std::string_view>;
constexpr auto kBuiltIn = std::to_array<BuiltIn>({
#include "presets.inc"
});

constexpr int kMostBases = 16;

// The preset without its bases.
Preset read_preset(const Setting* machine) {
  const std::string name =
      machine == nullptr ? std::string(kRootPreset) : lower_case(machine->text);
  const auto* const built_in = std::ranges::find(kBuiltIn, name, &BuiltIn::first);
  if (built_in != kBuiltIn.end()) {
    return {.name = name,
            .layers = {read_yaml({.name = fmt::format("configs/{}.yaml", name),
                                  .text = std::string(built_in->second)})}};
  }
  const std::string path =
      to_text(parse_value(*machine, std::filesystem::path{}).value_or(std::string{}));
  std::error_code missing;
  if (!std::filesystem::exists(path, missing)) {
    throw InputError(machine->origin.locate(fmt::format(
        "machine is {}, but must be {}, or the path of a preset{}", machine->quote(),
        one_of(preset_names()), path.empty() ? "" : " (there is no file " + path + ")")));
  }
  Setting layer = read_yaml_file(path);
  // A failed save leaves such a file, which would pass for the root preset.
  if (layer.kind == Setting::Kind::kNull) {
    throw InputError(machine->origin.locate(fmt::format(
        "machine is {}, but that file is empty; a preset sets at least one key, such as {}: {}",
        machine->quote(), kMachineKey, kRootPreset)));
  }
  return {.name = path, .layers = {std::move(layer)}};
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  names.reserve(kBuiltIn.size());
  for (const auto& [name, text] : kBuiltIn) {
    names.emplace_back(name);
  }
  return names;
}

Preset load_preset(const Setting* machine) {
  Preset preset = read_preset(machine);
  std::string lowest = preset.name;
  for (int bases = 0; lowest != kRootPreset; ++bases) {
    const Setting& above = preset.layers.front();
    if (bases == kMostBases) {
      throw InputError(above.origin.locate(fmt::format(
          "machine leads through more than {} presets; do they name each other?", kMostBases)));
    }
    Preset base = read_preset(find_setting({&above, 1}, kMachineKey));
    lowest = base.name;
    preset.layers.insert(preset.layers.begin(), std::move(base.layers.front()));
  }
  return preset;
}

}  // namespace wafersim

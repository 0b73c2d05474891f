// A scenario is a stack of layers: presets, then the file, then each `--set`. A layer is a map of
// settings, in which `a: {b: 1}` and `a.b: 1` mean the same.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/setting.hpp"

namespace wafersim {

// The keys that choose which other keys there are, and the section that only sweeps read.
inline constexpr std::string_view kMachineKey = "machine";
inline constexpr std::string_view kKernelNameKey = "kernel.name";
inline constexpr std::string_view kSweepKey = "sweep";

// The setting that the topmost of `layers` gives to the dotted `name`, or null.
const Setting* find_setting(std::span<const Setting> layers, std::string_view name);

// The keys that `layer` has directly under the dotted `section`. Unless `dotted_too`, only those
// written inside the section's own map count.
std::vector<Setting> members_of(const Setting& layer, const std::string& section, bool dotted_too);

struct Entry {
  std::string name;
  const Setting* setting = nullptr;
};

// The settings of `layer` by dotted name. Each name is one of `known`, and its setting is whole,
// even if it is a map. Throws InputError for an unknown or repeated key.
std::vector<Entry> flatten(const Setting& layer, const std::vector<std::string>& known);

// Says that `name` is not one of `known`, and what would work.
std::string unknown_key(const std::string& name, const std::vector<std::string>& known);

}  // namespace wafersim

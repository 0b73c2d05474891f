// Machine presets: those of configs/, which are built into the program, and users' own files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/setting.hpp"

namespace wafersim {

// The one preset that gives every key a value, and so the base of those that name none.
inline constexpr std::string_view kRootPreset = "cs2";

std::vector<std::string> preset_names();

struct Preset {
  // A built-in name, or the absolute path of a user's file.
  std::string name;
  // The bases first, the preset itself last.
  std::vector<Setting> layers;
};

// Loads the preset that the value of a `machine` key names, or cs2 for null. Throws InputError.
Preset load_preset(const Setting* machine);

}  // namespace wafersim

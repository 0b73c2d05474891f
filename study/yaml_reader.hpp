// Reads YAML into a tree of settings, with aliases and merge keys expanded. Every function throws
// InputError, with the place, for text that is malformed, ambiguous or too large.
#pragma once

#include <filesystem>
#include <string>

#include "base/setting.hpp"

namespace wafersim {

Setting read_yaml(Source source);
Setting read_yaml_file(const std::filesystem::path& path);

// Reads the KEY=VALUE of `--set` as a map with one entry.
Setting read_override(const std::string& assignment);

}  // namespace wafersim

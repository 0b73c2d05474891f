// What the JSON outputs share: the form of a key's value, and the layout of the text.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "base/value.hpp"

namespace wafersim {

nlohmann::ordered_json value_json(const Value& value);

// Indented, and ended by a line end. Bytes that are not UTF-8, as a path may hold, are replaced.
std::string json_text(const nlohmann::ordered_json& json);

}  // namespace wafersim

// A key's value as it appears in a result's JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/value.hpp"

namespace wafersim {

nlohmann::ordered_json value_json(const Value& value);

}  // namespace wafersim

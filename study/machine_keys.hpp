// The scenario keys that describe the machine and the run: one for each field of Config.
#pragma once

#include "base/keys.hpp"
#include "models/config.hpp"

namespace wafersim {

void declare_machine_keys(Keys& keys, Config& config);

}  // namespace wafersim

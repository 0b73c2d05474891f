// Says why nothing on the wafer can move although the driver is still waiting.
#pragma once

#include <string>

#include "host/runtime.hpp"

namespace wafersim {

std::string diagnose_hang(Wafer& wafer, const Runtime& runtime);

}  // namespace wafersim

// The rules that a command must meet on the PEs that it addresses. Each check throws Fault.
#pragma once

#include <string_view>
#include <vector>

#include "host/runtime.hpp"

namespace wafersim {

void check_region(const Wafer& wafer, std::string_view call, Roi roi, Coord stride);
void check_copy(Wafer& wafer, std::string_view call, const Command& copy);
void check_launch(Wafer& wafer, const Command& launch, const std::vector<Argument>& arguments);

}  // namespace wafersim

// Chooses a queue for each end of a program and a thread for each transfer, by the chip's rules.
#pragma once

#include "kernels/custom/plan.hpp"

namespace wafersim::custom {

// Fills in the plan's queues and first_inputs, and its transfers' threads. Throws InputError.
void assign_queues(Plan& plan, const RegionProgram& program, const Circumstances& pe,
                   const Config& config);

}  // namespace wafersim::custom

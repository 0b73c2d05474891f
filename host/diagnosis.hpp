// Explains why work is left although nothing on the wafer can move.
#pragma once

#include <string>

#include "host/labels.hpp"
#include "host/runtime.hpp"

namespace wafersim {

// The likeliest culprit comes first. PEs that are stuck alike share a line.
std::string diagnose_hang(Wafer& wafer, const Runtime& runtime, Cycles now, const Labels& labels);

// After the driver has stopped: gives wavelets in flight time to arrive, and throws Fault if any
// are left over.
void check_delivery(Wafer& wafer, Cycles now, const Labels& labels);

}  // namespace wafersim

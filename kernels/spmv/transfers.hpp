// The host's copies for spmv: blocks and x to the PEs, and y back.
#pragma once

#include <span>
#include <vector>

#include "host/runtime.hpp"
#include "kernels/spmv/arrays.hpp"
#include "kernels/spmv/matrix/partition.hpp"

namespace wafersim::spmv {

// Does not wait for the copies. `x` is in the partition's order, as is the y that comes back.
void send_inputs(Runtime& runtime, const Arrays& arrays, const Partition& partition,
                 std::span<const float> x);
std::vector<float> fetch_y(Runtime& runtime, const Arrays& arrays, const Blocking& blocking);

}  // namespace wafersim::spmv

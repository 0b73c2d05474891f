// How much of the host's memory a matrix takes, on its way to the PEs and in them.
#pragma once

#include <cstdint>

#include "kernels/spmv/matrix/blocking.hpp"
#include "kernels/spmv/matrix/load.hpp"

namespace wafersim::spmv {

struct HostMemory {
  // While the matrix is made, reordered and cut into blocks.
  Bytes to_prepare{};
  // The PEs' arrays, and the host's blocks and vectors.
  Bytes to_run{};
};

// For a matrix none of whose blocks has more than `maxima`.
HostMemory host_memory(std::int64_t nnz, BlockCounts maxima, const Blocking& blocking,
                       bool reordered);

}  // namespace wafersim::spmv

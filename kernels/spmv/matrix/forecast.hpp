// Judges a large generated matrix before the seconds are spent that making it takes. No kind has
// fuller blocks than those in its north-west corner, so a small matrix like that corner stands in,
// beside the bounds that the recipe gives.
#pragma once

#include "kernels/spmv/matrix/fit.hpp"
#include "kernels/spmv/matrix/generate.hpp"
#include "kernels/spmv/matrix/host_memory.hpp"

namespace wafersim::spmv {

// Both are 0 where nothing is known.
struct Forecast {
  // A lower bound on the arrays of each PE.
  Bytes per_pe{};
  // An estimate, and no lower bound, since to find a lack of memory later takes seconds.
  HostMemory host{};
};

// Throws an InputError like arrange()'s if the matrix is too far from fitting for chance to make
// up the difference. One that is quick to make is left for arrange() to judge exactly.
Forecast forecast(const Recipe& recipe, Size grid, const DistributeOptions& options);

}  // namespace wafersim::spmv

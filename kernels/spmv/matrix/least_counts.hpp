// Lower bounds on the fullest blocks of a generated matrix, from its recipe alone. Where chance
// decides a count, they allow for the luck of one seed in 10^9.
#pragma once

#include "kernels/spmv/matrix/blocking.hpp"
#include "kernels/spmv/matrix/generate.hpp"
#include "kernels/spmv/matrix/load.hpp"

namespace wafersim::spmv {

// For the matrix in its own order. Of kRmat, this knows only the corner that is full.
BlockCounts least_in_own_order(const Recipe& recipe, const Blocking& blocking);

// For the matrix once balance() has dealt its rows and columns out.
BlockCounts least_when_dealt(const Recipe& recipe, const Blocking& blocking);

}  // namespace wafersim::spmv

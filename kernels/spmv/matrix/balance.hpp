// Finds an order of rows and columns that spreads a matrix evenly over a grid of PEs.
#pragma once

#include "base/geometry.hpp"
#include "kernels/spmv/matrix/load.hpp"
#include "kernels/spmv/matrix/ordering.hpp"
#include "kernels/spmv/matrix/sparse_matrix.hpp"

namespace wafersim::spmv {

// An ordering, and the load of the matrix once it is in that order.
struct Arrangement {
  Ordering ordering;
  Load load;
};

// The result depends on the places of the entries and on the grid alone. Where no order is found
// that lowers the bytes per PE, the matrix keeps its own.
Arrangement balance(const SparseMatrix& matrix, Size grid);

}  // namespace wafersim::spmv

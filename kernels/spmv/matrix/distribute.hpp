// Lays a matrix out on a grid of PEs, or explains why it does not fit. This is where a driver
// starts:
//
//   const Distribution placed = distribute(matrix, grid, arrange(matrix, grid, options));
//   x = placed.ordering.reorder_x(x);
//   each PE gets placed.partition.block(pe), and x at placed.partition.blocking().x_of(pe)
//   each PE returns y at placed.partition.blocking().y_of(pe)
//   y = placed.ordering.restore_y(y);
#pragma once

#include "base/geometry.hpp"
#include "kernels/spmv/matrix/balance.hpp"
#include "kernels/spmv/matrix/fit.hpp"
#include "kernels/spmv/matrix/load.hpp"
#include "kernels/spmv/matrix/ordering.hpp"
#include "kernels/spmv/matrix/partition.hpp"
#include "kernels/spmv/matrix/sparse_matrix.hpp"

namespace wafersim::spmv {

struct Distribution {
  Ordering ordering;
  // These two describe the reordered matrix.
  Load load;
  Partition partition;
};

// Throws an InputError for kernel.width or kernel.height if the grid is below kMinGrid, and for
// kernel.width if the matrix does not fit. That one proposes a grid on which this call succeeds.
Arrangement arrange(const SparseMatrix& matrix, Size grid, const DistributeOptions& options);

// Builds the blocks, which takes several times as long as arranging them.
Distribution distribute(const SparseMatrix& matrix, Size grid, Arrangement arrangement);

}  // namespace wafersim::spmv

// The product A x in float64, and for each row the most by which a correct f32 result can differ
// from it, in whatever order its terms are added and whether or not multiply-adds are fused.
#pragma once

#include <span>
#include <vector>

#include "kernels/spmv/matrix/sparse_matrix.hpp"

namespace wafersim::spmv {

class ReferenceProduct {
 public:
  // Throws an InputError for kernel.matrix if some order of adding a row's terms overflows f32, so
  // it is best built before the run. `x` has an element for each column.
  ReferenceProduct(const SparseMatrix& matrix, std::span<const float> x);

  // Throws a Fault that names the first wrong row, counted from 1 as in a matrix file. `y` has an
  // element for each row.
  void check(std::span<const float> y) const;

 private:
  struct Row {
    Index index = 0;
    double value = 0;
    double tolerance = 0;
  };

  static Row multiply_row(std::span<const Entry> entries, std::span<const float> x);

  // The non-empty rows, ascending. All others must be exactly zero.
  std::vector<Row> rows_;
};

}  // namespace wafersim::spmv

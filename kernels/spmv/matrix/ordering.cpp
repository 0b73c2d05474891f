#include "kernels/spmv/matrix/ordering.hpp"

namespace wafersim::spmv {

SparseMatrix Ordering::reorder(const SparseMatrix& matrix) const {
  std::vector<Entry> entries;
  entries.reserve(matrix.nnz());
  for (const Entry& entry : matrix.entries()) {
    entries.push_back({.row = new_row(entry.row), .col = new_col(entry.col), .value = entry.value});
  }
  return {matrix.rows(), matrix.cols(), std::move(entries)};
}

std::vector<float> Ordering::reorder_x(std::span<const float> x) const {
  std::vector<float> reordered(x.size());
  for (Index col = 0; col < x.size(); ++col) {
    reordered[new_col(col)] = x[col];
  }
  return reordered;
}

std::vector<float> Ordering::restore_y(std::span<const float> y) const {
  std::vector<float> restored(y.size());
  for (Index row = 0; row < y.size(); ++row) {
    restored[row] = y[new_row(row)];
  }
  return restored;
}

}  // namespace wafersim::spmv

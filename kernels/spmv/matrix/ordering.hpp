// A renumbering of a matrix's rows and columns, and the matching moves of x and y.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "kernels/spmv/matrix/sparse_matrix.hpp"

namespace wafersim::spmv {

class Ordering {
 public:
  // Leaves everything where it is.
  Ordering() = default;
  // Row i moves to new_rows[i], and column j to new_cols[j].
  Ordering(std::vector<Index> new_rows, std::vector<Index> new_cols)
      : new_rows_(std::move(new_rows)), new_cols_(std::move(new_cols)) {}

  [[nodiscard]] SparseMatrix reorder(const SparseMatrix& matrix) const;
  // From the original order to the reordered matrix's.
  [[nodiscard]] std::vector<float> reorder_x(std::span<const float> x) const;
  // From the reordered matrix's order back to the original.
  [[nodiscard]] std::vector<float> restore_y(std::span<const float> y) const;

  [[nodiscard]] bool moves_nothing() const { return new_rows_.empty() && new_cols_.empty(); }
  [[nodiscard]] Index new_row(Index row) const { return new_rows_.empty() ? row : new_rows_[row]; }
  [[nodiscard]] Index new_col(Index col) const { return new_cols_.empty() ? col : new_cols_[col]; }

 private:
  std::vector<Index> new_rows_;
  std::vector<Index> new_cols_;
};

}  // namespace wafersim::spmv

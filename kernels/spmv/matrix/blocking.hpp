// How a matrix and its vectors are cut over a grid of PEs. PE (x, y) holds the block in block
// column x and block row y, the y-th segment of that block column's x, and the x-th segment of that
// block row's y.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "base/geometry.hpp"
#include "base/units.hpp"
#include "kernels/spmv/matrix/sparse_matrix.hpp"

namespace wafersim::spmv {

// An index or a count within one PE's block.
using LocalIndex = std::uint16_t;
inline constexpr Index kMaxLocalIndex = std::numeric_limits<LocalIndex>::max();

// Consecutive rows or columns of the whole matrix.
struct IndexRange {
  Index first = 0;
  Index count = 0;
  bool operator==(const IndexRange&) const = default;

  [[nodiscard]] constexpr Index end() const { return first + count; }

  // Piece `number` when the range is cut into pieces of `length`. The last may be short or empty.
  [[nodiscard]] constexpr IndexRange piece(int number, Index length) const {
    const Index skipped = std::min(static_cast<Index>(number) * length, count);
    return {.first = first + skipped, .count = std::min(length, count - skipped)};
  }
};

class Blocking {
 public:
  Blocking(const SparseMatrix& matrix, Size grid)
      : grid_(grid), rows_{.count = matrix.rows()}, cols_{.count = matrix.cols()} {}

  [[nodiscard]] Size grid() const { return grid_; }
  // The same matrix on another grid.
  [[nodiscard]] Blocking on(Size grid) const {
    Blocking other = *this;
    other.grid_ = grid;
    return other;
  }

  // The lengths that every PE allocates, known as bx, by, Lx and Ly.
  [[nodiscard]] Index block_cols() const { return share(cols_.count, grid_.width); }
  [[nodiscard]] Index block_rows() const { return share(rows_.count, grid_.height); }
  [[nodiscard]] Index x_length() const { return share(block_cols(), grid_.height); }
  [[nodiscard]] Index y_length() const { return share(block_rows(), grid_.width); }

  // What a PE really holds. Where that is less than the length above, the rest is padding.
  [[nodiscard]] IndexRange cols_of(int x) const { return cols_.piece(x, block_cols()); }
  [[nodiscard]] IndexRange rows_of(int y) const { return rows_.piece(y, block_rows()); }
  [[nodiscard]] IndexRange x_of(Coord pe) const { return cols_of(pe.x).piece(pe.y, x_length()); }
  [[nodiscard]] IndexRange y_of(Coord pe) const { return rows_of(pe.y).piece(pe.x, y_length()); }

 private:
  static Index share(Index total, int parts) { return static_cast<Index>(ceil_div(total, parts)); }

  Size grid_;
  IndexRange rows_;
  IndexRange cols_;
};

}  // namespace wafersim::spmv

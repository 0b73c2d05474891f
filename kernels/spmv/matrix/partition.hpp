// A matrix cut into one block for each PE, in the form that the PE program reads. All blocks share
// a few flat arrays, so an empty one costs twelve bytes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/geometry.hpp"
#include "kernels/spmv/matrix/blocking.hpp"
#include "kernels/spmv/matrix/load.hpp"
#include "kernels/spmv/matrix/sparse_matrix.hpp"

namespace wafersim::spmv {

// One PE's arrays. Indices count from the block's own first row and column.
struct Block {
  // For each non-empty column, ascending: its index, and where its entries start and how many.
  std::span<const LocalIndex> column_indices;
  std::span<const LocalIndex> column_starts;
  std::span<const LocalIndex> column_counts;
  // The non-empty rows, ascending.
  std::span<const LocalIndex> rows;
  // For each entry, by column and then by row: its value, and its row's position in `rows`.
  std::span<const float> values;
  std::span<const LocalIndex> row_positions;
};

// About what a Partition takes of the host's memory, if no block has more than `maxima`.
Bytes partition_bytes(std::int64_t nnz, BlockCounts maxima, Size grid);

class Partition {
 public:
  // No block may have more than kMaxLocalIndex rows, columns or entries; arrange() checks that.
  Partition(const SparseMatrix& matrix, Size grid);

  [[nodiscard]] const Blocking& blocking() const { return blocking_; }
  // A view into this partition.
  [[nodiscard]] Block block(Coord pe) const;

 private:
  // Where a block begins in the flat arrays.
  struct Start {
    std::uint32_t entry = 0;
    std::uint32_t column = 0;
    std::uint32_t row = 0;
  };

  // Takes the block's entries by row and then by column, and overwrites them as it works.
  void append_block(std::span<Entry> entries, Index first_row, Index first_col);

  Blocking blocking_;
  std::vector<Start> starts_;
  std::vector<LocalIndex> column_indices_;
  std::vector<LocalIndex> column_starts_;
  std::vector<LocalIndex> column_counts_;
  std::vector<LocalIndex> rows_;
  std::vector<float> values_;
  std::vector<LocalIndex> row_positions_;
};

}  // namespace wafersim::spmv

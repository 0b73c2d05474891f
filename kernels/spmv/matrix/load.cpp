#include "kernels/spmv/matrix/load.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace wafersim::spmv {
namespace {

// The counts of each block in one block row. `seen` has a flag for each column of the matrix, and
// is all false before and after.
std::vector<BlockCounts> count_blocks(std::span<const Entry> block_row, const Blocking& blocking,
                                      std::vector<bool>& seen) {
  const auto width = static_cast<std::size_t>(blocking.grid().width);
  const Index block_cols = blocking.block_cols();
  std::vector<BlockCounts> blocks(width);
  std::vector<Index> last_row(width, kMaxDimension);
  for (const Entry& entry : block_row) {
    const Index x = entry.col / block_cols;
    ++blocks[x].entries;
    blocks[x].columns += seen[entry.col] ? 0U : 1U;
    blocks[x].rows += last_row[x] == entry.row ? 0U : 1U;
    seen[entry.col] = true;
    last_row[x] = entry.row;
  }
  for (const Entry& entry : block_row) {
    seen[entry.col] = false;
  }
  return blocks;
}

}  // namespace

Footprint footprint(BlockCounts counts, const Blocking& blocking) {
  return {.entries = Bytes{6} * counts.entries,
          .columns = Bytes{6} * counts.columns,
          .rows = Bytes{26} * counts.rows,
          .x = Bytes{20} * blocking.x_length(),
          .y = Bytes{4} * blocking.y_length()};
}

Load measure_load(const SparseMatrix& matrix, Size grid) {
  const Blocking blocking(matrix, grid);
  std::vector<bool> seen(matrix.cols());
  Load load;
  Bytes most;
  for (int y = 0; y < grid.height; ++y) {
    const IndexRange rows = blocking.rows_of(y);
    const std::vector<BlockCounts> blocks =
        count_blocks(matrix.entries_of_rows(rows.first, rows.end()), blocking, seen);
    for (int x = 0; x < grid.width; ++x) {
      const BlockCounts& block = blocks[static_cast<std::size_t>(x)];
      load.maxima = {.entries = std::max(load.maxima.entries, block.entries),
                     .columns = std::max(load.maxima.columns, block.columns),
                     .rows = std::max(load.maxima.rows, block.rows)};
      if (const Bytes bytes = footprint(block, blocking).total(); bytes > most) {
        most = bytes;
        load.fullest_pe = {.x = x, .y = y};
        load.fullest = block;
      }
    }
  }
  load.bytes_per_pe = footprint(load.maxima, blocking).total();
  return load;
}

}  // namespace wafersim::spmv

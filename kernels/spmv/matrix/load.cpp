#include "kernels/spmv/matrix/load.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "models/engine/prefetch.hpp"

namespace wafersim::spmv {
namespace {

// Whole rows that lie one after the other in a matrix's list of entries.
using Rows = std::span<const Entry>;

// The rows that `ordering` puts into each block row.
std::vector<std::vector<Rows>> block_rows_of(const SparseMatrix& matrix, const Blocking& blocking,
                                             const Ordering& ordering) {
  std::vector<std::vector<Rows>> block_rows(static_cast<std::size_t>(blocking.grid().height));
  if (ordering.moves_nothing()) {
    int y = 0;
    for (std::vector<Rows>& block_row : block_rows) {
      const IndexRange rows = blocking.rows_of(y++);
      block_row.push_back(matrix.entries_of_rows(rows.first, rows.end()));
    }
    return block_rows;
  }
  const Index height = blocking.block_rows();
  for (Rows rest = matrix.entries(); !rest.empty();) {
    const Index row = rest.front().row;
    const auto end = std::ranges::find_if(rest, [&](const Entry& next) { return next.row != row; });
    block_rows[ordering.new_row(row) / height].emplace_back(rest.begin(), end);
    rest = {end, rest.end()};
  }
  return block_rows;
}

void prefetch_start(Rows rows) {
  constexpr std::size_t kUntilTheProcessorFollows = 64;
  for (std::size_t i = 0; i < std::min(rows.size(), kUntilTheProcessorFollows);
       i += kCacheLine / sizeof(Entry)) {
    prefetch(&rows[i]);
  }
}

// The counts of each block in one block row. `seen_in` has an element for each column of the
// matrix, of which none is `mark` before.
std::vector<BlockCounts> count_blocks(std::span<const Rows> block_row, const Blocking& blocking,
                                      const Ordering& ordering, std::span<std::uint8_t> seen_in,
                                      std::uint8_t mark) {
  const auto width = static_cast<std::size_t>(blocking.grid().width);
  const Index block_cols = blocking.block_cols();
  std::vector<BlockCounts> blocks(width);
  std::vector<Index> last_row(width, kMaxDimension);
  for (std::size_t i = 0; i < block_row.size(); ++i) {
    // Reordered rows lie all over the matrix, and waiting for each would take most of the time.
    constexpr std::size_t kRowsAhead = 8;
    if (i + kRowsAhead < block_row.size()) {
      prefetch_start(block_row[i + kRowsAhead]);
    }
    for (const Entry entry : block_row[i]) {
      const Index x = ordering.new_col(entry.col) / block_cols;
      BlockCounts& block = blocks[x];
      ++block.entries;
      block.rows += std::exchange(last_row[x], entry.row) == entry.row ? 0U : 1U;
      block.columns += std::exchange(seen_in[entry.col], mark) == mark ? 0U : 1U;
    }
  }
  return blocks;
}

}  // namespace

BlockCounts larger_of(BlockCounts one, BlockCounts other) {
  return {.entries = std::max(one.entries, other.entries),
          .columns = std::max(one.columns, other.columns),
          .rows = std::max(one.rows, other.rows)};
}

Footprint footprint(BlockCounts counts, const Blocking& blocking) {
  return {.entries = Bytes{6} * counts.entries,
          .columns = Bytes{6} * counts.columns,
          .rows = Bytes{26} * counts.rows,
          .x = Bytes{20} * blocking.x_length(),
          .y = Bytes{4} * blocking.y_length()};
}

Load measure_load(const SparseMatrix& matrix, Size grid, const Ordering& ordering) {
  const Blocking blocking(matrix, grid);
  const std::vector<std::vector<Rows>> block_rows = block_rows_of(matrix, blocking, ordering);
  constexpr int kMarks = 255;
  std::vector<std::uint8_t> seen_in;
  Load load;
  Bytes most;
  for (int y = 0; y < grid.height; ++y) {
    if (y % kMarks == 0) {
      seen_in.assign(matrix.cols(), kMarks);
    }
    const std::vector<BlockCounts> blocks =
        count_blocks(block_rows[static_cast<std::size_t>(y)], blocking, ordering, seen_in,
                     static_cast<std::uint8_t>(y % kMarks));
    for (int x = 0; x < grid.width; ++x) {
      const BlockCounts& block = blocks[static_cast<std::size_t>(x)];
      load.maxima = larger_of(load.maxima, block);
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

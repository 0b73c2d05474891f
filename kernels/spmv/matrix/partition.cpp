#include "kernels/spmv/matrix/partition.hpp"

#include <algorithm>
#include <cstddef>

#include "kernels/spmv/matrix/radix_sort.hpp"

namespace wafersim::spmv {

Bytes partition_bytes(std::int64_t nnz, BlockCounts maxima, Size grid) {
  const auto in_all = [&](std::uint32_t most) { return std::min(nnz, most * grid.area()); };
  constexpr Bytes kIndex{sizeof(LocalIndex)};
  return ((Bytes{sizeof(float)} + kIndex) * nnz) +
         (kIndex * ((3 * in_all(maxima.columns)) + in_all(maxima.rows)));
}

Partition::Partition(const SparseMatrix& matrix, Size grid) : blocking_(matrix, grid) {
  starts_.reserve(static_cast<std::size_t>(grid.area()) + 1);
  starts_.emplace_back();
  values_.reserve(matrix.nnz());
  row_positions_.reserve(matrix.nnz());

  const Index block_cols = blocking_.block_cols();
  std::vector<Entry> block_row;
  std::vector<Entry> scratch;
  for (int y = 0; y < grid.height; ++y) {
    const IndexRange rows = blocking_.rows_of(y);
    const std::span<const Entry> entries = matrix.entries_of_rows(rows.first, rows.end());
    block_row.assign(entries.begin(), entries.end());
    radix_sort(block_row, scratch, static_cast<Index>(grid.width - 1),
               [block_cols](const Entry& entry) { return entry.col / block_cols; });
    auto first = block_row.begin();
    for (int x = 0; x < grid.width; ++x) {
      const IndexRange cols = blocking_.cols_of(x);
      const auto last = std::find_if(first, block_row.end(),
                                     [&](const Entry& entry) { return entry.col >= cols.end(); });
      append_block({first, last}, rows.first, cols.first);
      first = last;
    }
  }
  // Room to grow would count against a limit on address space for the whole run.
  for (auto* list : {&column_indices_, &column_starts_, &column_counts_, &rows_}) {
    list->shrink_to_fit();
  }
}

void Partition::append_block(std::span<Entry> entries, Index first_row, Index first_col) {
  const Start start = starts_.back();

  // From here on, an entry's row is its position in the row list.
  for (Entry& entry : entries) {
    const auto row = static_cast<LocalIndex>(entry.row - first_row);
    if (rows_.size() == start.row || rows_.back() != row) {
      rows_.push_back(row);
    }
    entry.row = static_cast<Index>(rows_.size() - 1 - start.row);
  }

  std::ranges::sort(entries, {}, [](const Entry& entry) {
    return (std::uint64_t{entry.col} << 32U) | entry.row;
  });
  for (const Entry& entry : entries) {
    const auto col = static_cast<LocalIndex>(entry.col - first_col);
    if (column_indices_.size() == start.column || column_indices_.back() != col) {
      column_indices_.push_back(col);
      column_starts_.push_back(static_cast<LocalIndex>(values_.size() - start.entry));
      column_counts_.push_back(0);
    }
    ++column_counts_.back();
    values_.push_back(entry.value);
    row_positions_.push_back(static_cast<LocalIndex>(entry.row));
  }

  starts_.push_back({.entry = static_cast<std::uint32_t>(values_.size()),
                     .column = static_cast<std::uint32_t>(column_indices_.size()),
                     .row = static_cast<std::uint32_t>(rows_.size())});
}

Block Partition::block(Coord pe) const {
  const std::size_t index = blocking_.grid().index(pe);
  const auto slice = [&](const auto& array, std::uint32_t Start::* offset) {
    const std::uint32_t first = starts_[index].*offset;
    return std::span(array).subspan(first, starts_[index + 1].*offset - first);
  };
  return {.column_indices = slice(column_indices_, &Start::column),
          .column_starts = slice(column_starts_, &Start::column),
          .column_counts = slice(column_counts_, &Start::column),
          .rows = slice(rows_, &Start::row),
          .values = slice(values_, &Start::entry),
          .row_positions = slice(row_positions_, &Start::entry)};
}

}  // namespace wafersim::spmv

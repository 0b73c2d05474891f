#include "kernels/spmv/matrix/sparse_matrix.hpp"

#include <algorithm>
#include <utility>

#include "kernels/spmv/matrix/radix_sort.hpp"

namespace wafersim::spmv {
namespace {

std::uint64_t place_of(const Entry& entry) { return (std::uint64_t{entry.row} << 32U) | entry.col; }

void add_up_duplicates(std::vector<Entry>& sorted) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < sorted.size();) {
    const Entry first = sorted[i];
    auto sum = static_cast<double>(first.value);
    for (++i; i < sorted.size() && place_of(sorted[i]) == place_of(first); ++i) {
      sum += static_cast<double>(sorted[i].value);
    }
    sorted[kept++] = {.row = first.row, .col = first.col, .value = static_cast<float>(sum)};
  }
  sorted.resize(kept);
}

}  // namespace

SparseMatrix::SparseMatrix(Index rows, Index cols, std::vector<Entry> entries)
    : rows_(rows), cols_(cols), entries_(std::move(entries)) {
  std::vector<Entry> scratch;
  radix_sort(entries_, scratch, (std::uint64_t{rows} * cols) - 1,
             [cols](const Entry& entry) { return (std::uint64_t{entry.row} * cols) + entry.col; });
  add_up_duplicates(entries_);
}

std::span<const Entry> SparseMatrix::entries_of_rows(Index first, Index last) const {
  return {std::ranges::lower_bound(entries_, first, {}, &Entry::row),
          std::ranges::lower_bound(entries_, last, {}, &Entry::row)};
}

}  // namespace wafersim::spmv

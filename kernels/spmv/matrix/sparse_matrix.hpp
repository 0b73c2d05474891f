// A sparse matrix of f32 values on the host. It is a sorted list of entries, so its memory follows
// the entries alone, however many rows are empty.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace wafersim::spmv {

// A row or column of a whole matrix, counted from 0.
using Index = std::uint32_t;

// The most rows or columns: 16-bit blocks on 1,024 PEs, which is more than a wafer's side.
inline constexpr Index kMaxDimension = Index{1} << 26U;
// The most entries that a file may list or a generator make.
inline constexpr std::uint64_t kMaxEntries = 100'000'000;

struct Entry {
  Index row = 0;
  Index col = 0;
  float value = 0;
  bool operator==(const Entry&) const = default;
};

class SparseMatrix {
 public:
  // Takes entries inside the matrix, in any order. Those at one place are added up; zeros are kept.
  SparseMatrix(Index rows, Index cols, std::vector<Entry> entries);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  [[nodiscard]] std::size_t nnz() const { return entries_.size(); }

  // By row, then by column.
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  // The entries whose row lies in [first, last).
  [[nodiscard]] std::span<const Entry> entries_of_rows(Index first, Index last) const;

  // Gives each entry in turn the value that `next_value()` returns.
  template <class NextValue>
  void replace_values(NextValue next_value) {
    for (Entry& entry : entries_) {
      entry.value = next_value();
    }
  }

 private:
  Index rows_;
  Index cols_;
  std::vector<Entry> entries_;
};

}  // namespace wafersim::spmv

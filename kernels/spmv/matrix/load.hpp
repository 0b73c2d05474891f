// How much of a matrix lands on each PE of a grid, and the memory that this takes.
#pragma once

#include <cstdint>

#include "base/geometry.hpp"
#include "base/units.hpp"
#include "kernels/spmv/matrix/blocking.hpp"
#include "kernels/spmv/matrix/ordering.hpp"
#include "kernels/spmv/matrix/sparse_matrix.hpp"

namespace wafersim::spmv {

// A block's entries, non-empty columns and non-empty rows, known as nnz, nzc and nzr.
struct BlockCounts {
  std::uint32_t entries = 0;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  bool operator==(const BlockCounts&) const = default;
};

// Count by count.
BlockCounts larger_of(BlockCounts one, BlockCounts other);

// One PE's memory, by array.
struct Footprint {
  Bytes entries;  // 6 nnz: a value and a row position
  Bytes columns;  // 6 nzc: an index, a start and a count
  Bytes rows;     // 26 nzr: the row list, and the sums that are accumulated and sent
  Bytes x;        // 20 Lx: the PE's own segment, and two buffers for each train
  Bytes y;        // 4 Ly

  [[nodiscard]] Bytes total() const { return entries + columns + rows + x + y; }
};

Footprint footprint(BlockCounts counts, const Blocking& blocking);

struct Load {
  // Each count's maximum over the PEs. All PEs run one program, so these size the arrays of all.
  BlockCounts maxima;
  // What each PE allocates.
  Bytes bytes_per_pe;
  // The first PE whose own block takes the most bytes.
  Coord fullest_pe;
  BlockCounts fullest;
};

// Takes time in proportion to entries plus PEs, and builds neither blocks nor a reordered matrix.
Load measure_load(const SparseMatrix& matrix, Size grid, const Ordering& ordering = {});

}  // namespace wafersim::spmv

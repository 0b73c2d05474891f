#include "kernels/spmv/matrix/host_memory.hpp"

#include <algorithm>

#include "kernels/spmv/matrix/partition.hpp"

namespace wafersim::spmv {

HostMemory host_memory(std::int64_t nnz, BlockCounts maxima, const Blocking& blocking,
                       bool reordered) {
  const Size grid = blocking.grid();
  const std::int64_t rows = std::int64_t{blocking.block_rows()} * grid.height;
  const std::int64_t cols = std::int64_t{blocking.block_cols()} * grid.width;
  // x and y in both orders, the ordering, and the reference's non-empty rows.
  const Bytes vectors = (Bytes{12} * (rows + cols)) + (Bytes{32} * std::min(rows, nnz));
  const Bytes matrix = Bytes{sizeof(Entry)} * nnz;
  const Bytes partition = partition_bytes(nnz, maxima, grid);
  // A matrix is sorted through a copy, and a reordered one lies beside the original.
  const Bytes to_prepare = (matrix * (reordered ? 2 : 1)) + std::max(matrix, partition);

  // Every PE's arrays have the size of the fullest one's. Before the lists of sums are written, the
  // tensors that fill the others are all under way, with a word for each 16-bit index.
  const Footprint arrays = footprint(maxima, blocking);
  const Bytes copying =
      (2 * (arrays.entries + arrays.columns)) + (Bytes{6} * maxima.rows) + arrays.x;
  // Two lists on their way, each with a word for a row and one for its sum.
  const Bytes sent = Bytes{16} * std::min(nnz, maxima.rows * grid.area());
  return {.to_prepare = to_prepare + vectors,
          .to_run = (std::max(arrays.total(), copying) * grid.area()) + sent + partition + vectors};
}

}  // namespace wafersim::spmv

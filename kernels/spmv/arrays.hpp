// The memory of one PE. Every PE has the same arrays, sized for the fullest.
#pragma once

#include <array>

#include "kernels/spmv/matrix/load.hpp"
#include "models/pe/program.hpp"

namespace wafersim::spmv {

// Partial sums of y, each with its row in the block.
struct SumList {
  Array<LocalIndex> rows;
  Array<float> sums;
};

// Each of the two streams of a phase has two buffers.
template <class Buffer>
using DoubleBuffers = std::array<std::array<Buffer, 2>, 2>;

struct Arrays {
  // The elements of `counts`.
  static constexpr int kColumnCount = 0;
  static constexpr int kRowCount = 1;

  // Exports the block, x and y under the names of these fields.
  Arrays(Program& program, BlockCounts maxima, const Blocking& blocking);

  // The sums of one column stream, by position in `rows`, and the working copy of `rows`. They
  // borrow buffers of the row phase.
  [[nodiscard]] Array<float> accumulator(std::size_t stream) const { return lists[stream][1].sums; }
  [[nodiscard]] Array<LocalIndex> accumulator_rows() const { return lists[0][1].rows; }

  // As in Block.
  Array<float> values;
  Array<LocalIndex> row_positions;
  Array<LocalIndex> column_indices;
  Array<LocalIndex> column_starts;
  Array<LocalIndex> column_counts;
  Array<LocalIndex> rows;
  Array<LocalIndex> counts;

  Array<float> x;
  Array<float> y;
  DoubleBuffers<Array<float>> segments;
  DoubleBuffers<SumList> lists;
  // Of the message that each row stream is receiving.
  Array<LocalIndex> lengths;
};

}  // namespace wafersim::spmv

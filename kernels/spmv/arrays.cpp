#include "kernels/spmv/arrays.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wafersim::spmv {
namespace {

// An empty matrix still gets arrays, since no copy or transfer can have length 0.
template <class T>
void allocate(Program& program, Array<T>& array, const std::string& name, Index count) {
  array = program.allocate<T>(name, std::max(count, Index{1}));
}

}  // namespace

Arrays::Arrays(Program& program, BlockCounts maxima, const Blocking& blocking) {
  const auto exported = [&](auto& array, const char* name, Index count) {
    allocate(program, array, name, count);
    program.export_array(name, array);
  };
  exported(values, "values", maxima.entries);
  exported(row_positions, "row_positions", maxima.entries);
  exported(column_indices, "column_indices", maxima.columns);
  exported(column_starts, "column_starts", maxima.columns);
  exported(column_counts, "column_counts", maxima.columns);
  exported(rows, "rows", maxima.rows);
  exported(counts, "counts", 2);
  exported(x, "x", blocking.x_length());
  exported(y, "y", blocking.y_length());

  for (std::size_t stream = 0; stream < 2; ++stream) {
    for (std::size_t i = 0; i < 2; ++i) {
      const auto name = [&](const char* what) { return fmt::format("{}_{}_{}", what, stream, i); };
      allocate(program, segments[stream][i], name("segment"), blocking.x_length());
      allocate(program, lists[stream][i].rows, name("list_rows"), maxima.rows);
      allocate(program, lists[stream][i].sums, name("list_sums"), maxima.rows);
    }
  }
  allocate(program, lengths, "lengths", 2);
}

}  // namespace wafersim::spmv

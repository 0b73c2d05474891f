#include "kernels/spmv/matrix/distribute.hpp"

#include <utility>

namespace wafersim::spmv {
namespace {

Misfit measure_misfit(const SparseMatrix& matrix, Size grid, const Load& load,
                      const DistributeOptions& options) {
  // Balancing a larger matrix for each grid that is tried would hold the refusal up for seconds.
  constexpr std::uint64_t kQuickToBalance = 1'500'000;
  const bool try_balance =
      options.balance && matrix.nnz() + matrix.rows() + matrix.cols() <= kQuickToBalance;
  // Balancing never spoils a fit, so it is tried last.
  const auto would_fit = [&](Size other) {
    const Blocking blocking(matrix, other);
    return some_order_may_fit(matrix.nnz(), blocking, options.budget) &&
           (fits(measure_load(matrix, other).maxima, blocking, options.budget) ||
            (try_balance && fits(balance(matrix, other).load.maxima, blocking, options.budget)));
  };
  return {.nnz = matrix.nnz(),
          .blocking = {matrix, grid},
          .load = load,
          .larger = find_grid(grid, options.max_grid, would_fit),
          .tried_balance = try_balance};
}

}  // namespace

Arrangement arrange(const SparseMatrix& matrix, Size grid, const DistributeOptions& options) {
  check_grid(grid);
  const Blocking blocking(matrix, grid);
  // Balancing takes time and memory for every row, so a hopeless size is refused without it.
  const bool reorder =
      options.balance && some_order_may_fit(matrix.nnz(), blocking, options.budget);
  Arrangement arrangement = reorder
                                ? balance(matrix, grid)
                                : Arrangement{.ordering = {}, .load = measure_load(matrix, grid)};
  if (!fits(arrangement.load.maxima, blocking, options.budget)) {
    throw refusal(measure_misfit(matrix, grid, arrangement.load, options), options);
  }
  return arrangement;
}

Distribution distribute(const SparseMatrix& matrix, Size grid, Arrangement arrangement) {
  auto& [ordering, load] = arrangement;
  Partition partition = ordering.moves_nothing() ? Partition(matrix, grid)
                                                 : Partition(ordering.reorder(matrix), grid);
  return {.ordering = std::move(ordering), .load = load, .partition = std::move(partition)};
}

}  // namespace wafersim::spmv

#include "kernels/spmv/matrix/distribute.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/errors.hpp"
#include "kernels/spmv/matrix/balance.hpp"
#include "kernels/spmv/matrix/blocking.hpp"

namespace wafersim::spmv {
namespace {

bool has_16_bit_indices(BlockCounts maxima, const Blocking& blocking) {
  return std::max({blocking.block_rows(), blocking.block_cols(), maxima.entries}) <= kMaxLocalIndex;
}

bool fits(BlockCounts maxima, const Blocking& blocking, Bytes budget) {
  return has_16_bit_indices(maxima, blocking) && footprint(maxima, blocking).total() < budget;
}

// False where even a perfect spread is too much, which takes no pass over the matrix to find out.
bool some_order_may_fit(const SparseMatrix& matrix, Size grid, Bytes budget) {
  const auto mean = ceil_div(static_cast<std::int64_t>(matrix.nnz()), grid.area());
  return fits({.entries = static_cast<std::uint32_t>(mean)}, Blocking(matrix, grid), budget);
}

// Balancing is slow, and never spoils a fit, so it is tried last.
bool would_fit(const SparseMatrix& matrix, Size grid, const DistributeOptions& options) {
  const Blocking blocking(matrix, grid);
  return some_order_may_fit(matrix, grid, options.budget) &&
         (fits(measure_load(matrix, grid).maxima, blocking, options.budget) ||
          (options.balance && fits(balance(matrix, grid).load.maxima, blocking, options.budget)));
}

// Grows the shorter side of `grid`, and then both, to within an eighth of the first size that fits.
std::optional<Size> find_grid(const SparseMatrix& matrix, Size grid,
                              const DistributeOptions& options) {
  const auto grown = [&](int side) {
    return Size{.width = std::min(std::max(grid.width, side), options.max_grid.width),
                .height = std::min(std::max(grid.height, side), options.max_grid.height)};
  };
  int too_small = std::min(grid.width, grid.height);
  int enough = 2 * too_small;
  while (!would_fit(matrix, grown(enough), options)) {
    if (grown(enough) == options.max_grid) {
      return std::nullopt;
    }
    too_small = std::exchange(enough, 2 * enough);
  }
  while (enough - too_small > std::max(1, enough / 8)) {
    const int middle = (too_small + enough) / 2;
    (would_fit(matrix, grown(middle), options) ? enough : too_small) = middle;
  }
  return grown(enough);
}

std::string describe_excess(const Load& load, const Blocking& blocking, Bytes budget) {
  const Footprint own = footprint(load.fullest, blocking);
  const std::string limit =
      has_16_bit_indices(load.maxima, blocking)
          ? fmt::format("each PE needs {} bytes for the longest arrays and must stay below {}",
                        load.bytes_per_pe.count(), budget.count())
          : fmt::format(
                "blocks of {} rows, {} columns and up to {} entries overflow 16-bit indices, which "
                "reach {}",
                blocking.block_rows(), blocking.block_cols(), load.maxima.entries, kMaxLocalIndex);
  return fmt::format(
      "{}. The fullest is PE ({}, {}) with {} bytes: entries {}, columns {}, rows {}, x {}, y {}",
      limit, load.fullest_pe.x, load.fullest_pe.y, own.total().count(), own.entries.count(),
      own.columns.count(), own.rows.count(), own.x.count(), own.y.count());
}

std::string describe_remedy(const SparseMatrix& matrix, Size grid,
                            const DistributeOptions& options) {
  const std::optional<Size> larger = find_grid(matrix, grid, options);
  std::string remedy =
      larger ? fmt::format("It fits on {} x {} PEs", larger->width, larger->height)
             : fmt::format("No larger grid was found to fit, up to the machine's {} x {} PEs",
                           options.max_grid.width, options.max_grid.height);
  if (!options.balance &&
      some_order_may_fit(matrix, larger ? grid : options.max_grid, options.budget)) {
    remedy += "; kernel.balance: true may help";
  }
  return remedy;
}

void check_grid(Size grid) {
  if (grid.width < kMinGrid.width) {
    throw InputError("kernel.width", fmt::format("is {}, but spmv needs at least {} columns of PEs",
                                                 grid.width, kMinGrid.width));
  }
  if (grid.height < kMinGrid.height) {
    throw InputError("kernel.height", fmt::format("is {}, but spmv needs at least {} rows of PEs",
                                                  grid.height, kMinGrid.height));
  }
}

}  // namespace

Distribution distribute(const SparseMatrix& matrix, Size grid, const DistributeOptions& options) {
  check_grid(grid);
  // Balancing takes time and memory for every row, so a hopeless size is refused without it.
  const bool reorder = options.balance && some_order_may_fit(matrix, grid, options.budget);
  auto [ordering, load] = reorder ? balance(matrix, grid)
                                  : Arrangement{.ordering = {}, .load = measure_load(matrix, grid)};
  const Blocking blocking(matrix, grid);
  if (!fits(load.maxima, blocking, options.budget)) {
    throw InputError(
        "kernel.width",
        fmt::format("is {0}, but the matrix does not fit on {0} x {1} PEs{2}: {3}. {4}", grid.width,
                    grid.height, options.balance && !reorder ? " in any order. In its own" : "",
                    describe_excess(load, blocking, options.budget),
                    describe_remedy(matrix, grid, options)));
  }
  Partition partition =
      reorder ? Partition(ordering.reorder(matrix), grid) : Partition(matrix, grid);
  return {.ordering = std::move(ordering), .load = load, .partition = std::move(partition)};
}

}  // namespace wafersim::spmv

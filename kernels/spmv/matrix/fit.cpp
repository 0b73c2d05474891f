#include "kernels/spmv/matrix/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wafersim::spmv {
namespace {

bool has_16_bit_indices(BlockCounts maxima, const Blocking& blocking) {
  return std::max({blocking.block_rows(), blocking.block_cols(), maxima.entries}) <= kMaxLocalIndex;
}

std::string describe_arrays(const Footprint& arrays) {
  return fmt::format("entries {}, columns {}, rows {}, x {}, y {}", arrays.entries.count(),
                     arrays.columns.count(), arrays.rows.count(), arrays.x.count(),
                     arrays.y.count());
}

std::string describe_excess(const Misfit& misfit, Bytes budget) {
  const Blocking& blocking = misfit.blocking;
  const BlockCounts maxima = misfit.least.value_or(misfit.load.maxima);
  const Footprint longest = footprint(maxima, blocking);
  const std::string limit =
      has_16_bit_indices(maxima, blocking)
          ? fmt::format("each PE needs {}{} bytes for the longest arrays and must stay below {}",
                        misfit.least ? "at least " : "", longest.total().count(), budget.count())
          : fmt::format(
                "blocks of {} rows, {} columns and up to {} entries overflow 16-bit indices, which "
                "reach {}",
                blocking.block_rows(), blocking.block_cols(), maxima.entries, kMaxLocalIndex);
  if (misfit.least) {
    return fmt::format("{}. By array: {}", limit, describe_arrays(longest));
  }
  const Footprint own = footprint(misfit.load.fullest, blocking);
  const Coord pe = misfit.load.fullest_pe;
  return fmt::format("{}. The fullest is PE ({}, {}) with {} bytes: {}", limit, pe.x, pe.y,
                     own.total().count(), describe_arrays(own));
}

// What the figures of a refusal describe.
std::string describe_basis(const Misfit& misfit, const DistributeOptions& options) {
  if (misfit.least) {
    return options.balance ? ", even when balanced" : "";
  }
  const bool in_any_order =
      options.balance && !some_order_may_fit(misfit.nnz, misfit.blocking, options.budget);
  std::string basis = in_any_order ? " in any order. In its own" : "";
  if (misfit.sampled) {
    basis +=
        fmt::format(", as estimated from its first {} rows and columns alone", *misfit.sampled);
  }
  return basis;
}

std::string describe_remedy(const Misfit& misfit, const DistributeOptions& options) {
  const std::optional<Size>& larger = misfit.larger;
  std::string remedy =
      larger ? fmt::format("It {} on {} x {} PEs", misfit.sampled ? "should fit" : "fits",
                           larger->width, larger->height)
             : fmt::format("No larger grid was found to fit, up to the machine's {} x {} PEs",
                           options.max_grid.width, options.max_grid.height);
  const auto balance_may_fit = [&](Size grid) {
    return some_order_may_fit(misfit.nnz, misfit.blocking.on(grid), options.budget);
  };
  if (!options.balance && balance_may_fit(larger ? misfit.blocking.grid() : options.max_grid)) {
    remedy += "; kernel.balance: true may help";
  } else if (options.balance && !misfit.tried_balance && balance_may_fit(options.max_grid)) {
    remedy += "; that is without kernel.balance, which may do better";
  }
  return remedy;
}

}  // namespace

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

bool fits(BlockCounts maxima, const Blocking& blocking, Bytes budget) {
  return has_16_bit_indices(maxima, blocking) && footprint(maxima, blocking).total() < budget;
}

bool some_order_may_fit(std::uint64_t nnz, const Blocking& blocking, Bytes budget) {
  const auto mean = ceil_div(static_cast<std::int64_t>(nnz), blocking.grid().area());
  return fits({.entries = static_cast<std::uint32_t>(mean)}, blocking, budget);
}

std::optional<Size> find_grid(Size grid, Size max_grid,
                              const std::function<bool(Size)>& would_fit) {
  const auto grown = [&](int side) {
    return Size{.width = std::min(std::max(grid.width, side), max_grid.width),
                .height = std::min(std::max(grid.height, side), max_grid.height)};
  };
  int too_small = std::min(grid.width, grid.height);
  // A near miss takes the longest to find, and is then settled in one try.
  int enough = too_small + std::max(1, too_small / 8);
  while (!would_fit(grown(enough))) {
    if (grown(enough) == max_grid) {
      return std::nullopt;
    }
    too_small = std::exchange(enough, 2 * enough);
  }
  while (enough - too_small > std::max(1, enough / 8)) {
    const int middle = (too_small + enough) / 2;
    (would_fit(grown(middle)) ? enough : too_small) = middle;
  }
  return grown(enough);
}

InputError refusal(const Misfit& misfit, const DistributeOptions& options) {
  const Size grid = misfit.blocking.grid();
  return {"kernel.width",
          fmt::format("is {0}, but the matrix does not fit on {0} x {1} PEs{2}: {3}. {4}",
                      grid.width, grid.height, describe_basis(misfit, options),
                      describe_excess(misfit, options.budget), describe_remedy(misfit, options))};
}

}  // namespace wafersim::spmv

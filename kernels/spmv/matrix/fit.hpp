// Whether a matrix's blocks fit the PEs of a grid, and the refusal of those that do not.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/errors.hpp"
#include "kernels/spmv/matrix/blocking.hpp"
#include "kernels/spmv/matrix/load.hpp"

namespace wafersim::spmv {

// The smallest grid on which the algorithm's routes exist.
inline constexpr Size kMinGrid{.width = 2, .height = 4};

struct DistributeOptions {
  // A PE's arrays must stay below this.
  Bytes budget;
  // The largest grid that an error may propose.
  Size max_grid;
  bool balance = false;
};

// Throws an InputError for kernel.width or kernel.height if `grid` is below kMinGrid.
void check_grid(Size grid);

bool fits(BlockCounts maxima, const Blocking& blocking, Bytes budget);

// False where even a perfect spread is too much, which takes no pass over the matrix to find out.
bool some_order_may_fit(std::uint64_t nnz, const Blocking& blocking, Bytes budget);

// Grows the shorter side of `grid`, and then both, to within an eighth of the first size that fits.
std::optional<Size> find_grid(Size grid, Size max_grid, const std::function<bool(Size)>& would_fit);

// What is known of a matrix that does not fit.
struct Misfit {
  std::uint64_t nnz = 0;
  Blocking blocking;
  Load load;
  // A grid on which it fits.
  std::optional<Size> larger;
  // Whether the search for that one tried balanced orders.
  bool tried_balance = false;
  // The rows and columns of the corner that these two are estimated from, if they are not exact.
  std::optional<Index> sampled{};
  // Lower bounds that tell against it where `load` does not, or is not of the order in question.
  std::optional<BlockCounts> least{};
};

// The error for kernel.width, with the fullest PE, its bytes by array and the larger grid.
InputError refusal(const Misfit& misfit, const DistributeOptions& options);

}  // namespace wafersim::spmv

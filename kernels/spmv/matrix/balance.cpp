#include "kernels/spmv/matrix/balance.hpp"

#include <algorithm>
#include <compare>
#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "kernels/spmv/matrix/blocking.hpp"
#include "kernels/spmv/matrix/radix_sort.hpp"

namespace wafersim::spmv {
namespace {

// A line is a row or a column, and its weight is its number of entries.
std::vector<Index> weights_of(const SparseMatrix& matrix, Index lines, Index Entry::* line) {
  std::vector<Index> weights(lines);
  for (const Entry& entry : matrix.entries()) {
    ++weights[entry.*line];
  }
  return weights;
}

// The non-empty lines. Those of equal weight come in random order: in their own, the rows and the
// columns of a band would be dealt in step, and meet again on a few diagonals of the grid.
std::vector<Index> heaviest_first(const std::vector<Index>& weights, Random& random) {
  std::vector<Index> lines;
  for (Index line = 0; line < weights.size(); ++line) {
    if (weights[line] > 0) {
      lines.push_back(line);
    }
  }
  for (std::size_t left = lines.size(); left > 1; --left) {
    std::swap(lines[left - 1], lines[random.below(left)]);
  }
  const Index heaviest = std::ranges::max(weights);
  std::vector<Index> scratch;
  radix_sort(lines, scratch, heaviest, [&](Index line) { return heaviest - weights[line]; });
  return lines;
}

// Gives each line to the lightest block that has room, and returns the lines' new places.
std::vector<Index> deal(const std::vector<Index>& weights, Index block_length, Random& random) {
  struct OpenBlock {
    std::uint32_t weight = 0;
    Index next_place = 0;
    Index end = 0;
    auto operator<=>(const OpenBlock&) const = default;
  };
  std::priority_queue<OpenBlock, std::vector<OpenBlock>, std::greater<>> open;
  const auto length = static_cast<Index>(weights.size());
  for (Index first = 0; first < length; first += block_length) {
    open.push({.next_place = first, .end = std::min(first + block_length, length)});
  }
  const std::vector<Index> lines = heaviest_first(weights, random);
  std::vector<Index> places(weights.size());
  for (const Index line : lines) {
    OpenBlock block = open.top();
    open.pop();
    places[line] = block.next_place++;
    block.weight += weights[line];
    if (block.next_place < block.end) {
      open.push(block);
    }
  }
  // Empty lines take the places that are left, which is far quicker than dealing them.
  std::size_t line = 0;
  for (; !open.empty(); open.pop()) {
    for (Index place = open.top().next_place; place < open.top().end; ++place) {
      while (weights[line] > 0) {
        ++line;
      }
      places[line++] = place;
    }
  }
  return places;
}

// Luck decides much in a small matrix, where another deal also costs little.
std::uint64_t deals_to_try(const SparseMatrix& matrix) {
  constexpr std::uint64_t kWork = 200'000;
  constexpr std::uint64_t kMostDeals = 16;
  const std::uint64_t size = matrix.nnz() + matrix.rows() + matrix.cols();
  return std::clamp<std::uint64_t>(kWork / size, 1, kMostDeals);
}

// Fewer bytes are no gain if they come with more entries than 16 bits can count.
bool improves(const Load& load, const Load& on) {
  return load.bytes_per_pe < on.bytes_per_pe &&
         load.maxima.entries <= std::max(on.maxima.entries, kMaxLocalIndex);
}

}  // namespace

Arrangement balance(const SparseMatrix& matrix, Size grid) {
  const Blocking blocking(matrix, grid);
  const std::vector<Index> row_weights = weights_of(matrix, matrix.rows(), &Entry::row);
  const std::vector<Index> col_weights = weights_of(matrix, matrix.cols(), &Entry::col);
  Arrangement best{.ordering = {}, .load = measure_load(matrix, grid)};
  Random random(0);
  for (std::uint64_t left = deals_to_try(matrix); left > 0; --left) {
    std::vector<Index> new_rows = deal(row_weights, blocking.block_rows(), random);
    std::vector<Index> new_cols = deal(col_weights, blocking.block_cols(), random);
    Ordering ordering(std::move(new_rows), std::move(new_cols));
    const Load load = measure_load(matrix, grid, ordering);
    if (improves(load, best.load)) {
      best = {.ordering = std::move(ordering), .load = load};
    }
  }
  return best;
}

}  // namespace wafersim::spmv

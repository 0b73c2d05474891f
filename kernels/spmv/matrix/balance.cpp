#include "kernels/spmv/matrix/balance.hpp"

#include <algorithm>
#include <compare>
#include <cstdint>
#include <functional>
#include <numeric>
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

// Lines of equal weight come in random order. In their own order, the rows and the columns of a
// band would be dealt in step, and meet again on a few diagonals of the grid.
std::vector<Index> heaviest_first(const std::vector<Index>& weights, Random& random) {
  std::vector<Index> lines(weights.size());
  std::iota(lines.begin(), lines.end(), Index{0});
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
    auto operator<=>(const OpenBlock&) const = default;
  };
  std::priority_queue<OpenBlock, std::vector<OpenBlock>, std::greater<>> open;
  for (Index first = 0; first < weights.size(); first += block_length) {
    open.push({.next_place = first});
  }
  const std::vector<Index> lines = heaviest_first(weights, random);
  std::vector<Index> places(weights.size());
  for (const Index line : lines) {
    OpenBlock block = open.top();
    open.pop();
    places[line] = block.next_place++;
    block.weight += weights[line];
    if (block.next_place % block_length != 0 && block.next_place < weights.size()) {
      open.push(block);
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
    const Load load = measure_load(ordering.reorder(matrix), grid);
    if (load.bytes_per_pe < best.load.bytes_per_pe) {
      best = {.ordering = std::move(ordering), .load = load};
    }
  }
  return best;
}

}  // namespace wafersim::spmv

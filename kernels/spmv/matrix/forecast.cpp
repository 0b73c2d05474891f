#include "kernels/spmv/matrix/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "kernels/spmv/matrix/least_counts.hpp"

namespace wafersim::spmv {
namespace {

constexpr std::int64_t kQuickToGenerate = 2'000'000;
// A sample has at least a quarter of this, which is several times what one PE can hold.
constexpr std::int64_t kMostSampled = 1'000'000;
// In standard deviations of one count, how far a sample's may lie from the matrix's. Both vary, so
// this is six of their difference.
constexpr double kChance = 8.5;

BlockCounts shifted(BlockCounts counts, double deviations) {
  const auto shift = [&](std::uint32_t count) {
    return static_cast<std::uint32_t>(std::max(0.0, count + (deviations * std::sqrt(count))));
  };
  return {shift(counts.entries), shift(counts.columns), shift(counts.rows)};
}

BlockCounts scaled(BlockCounts counts, double factor) {
  const auto scale = [&](std::uint32_t count) {
    return static_cast<std::uint32_t>(count * factor);
  };
  return {scale(counts.entries), scale(counts.columns), scale(counts.rows)};
}

// The counts of the order that takes the fewer bytes, of those that fit if one does.
BlockCounts better_of(BlockCounts own, BlockCounts dealt, const Blocking& blocking, Bytes budget) {
  return std::ranges::min({own, dealt}, {}, [&](BlockCounts counts) {
    return std::pair(!fits(counts, blocking, budget), footprint(counts, blocking).total());
  });
}

// A matrix of the whole size, with entries in its corner alone.
SparseMatrix sample_of(const Recipe& corner, Index rows) {
  const SparseMatrix small = generate_matrix(corner.kind, corner.rows, corner.nnz, 0);
  return {rows, rows, {small.entries().begin(), small.entries().end()}};
}

}  // namespace

Forecast forecast(const Recipe& recipe, Size grid, const DistributeOptions& options) {
  check_size(recipe.rows, recipe.nnz);
  check_grid(grid);
  if (recipe.nnz <= kQuickToGenerate) {
    return {};
  }
  Recipe corner = recipe;
  while (corner.nnz > kMostSampled) {
    corner = north_west_quadrant(corner);
  }
  const SparseMatrix sample = sample_of(corner, static_cast<Index>(recipe.rows));
  const auto nnz = static_cast<std::uint64_t>(recipe.nnz);
  const Blocking blocking(sample, grid);
  const Load load = measure_load(sample, grid);

  std::optional<BlockCounts> least;
  if (some_order_may_fit(nnz, blocking, options.budget)) {
    const BlockCounts own =
        larger_of(shifted(load.maxima, -kChance), least_in_own_order(recipe, blocking));
    const BlockCounts dealt = options.balance ? least_when_dealt(recipe, blocking) : own;
    least = better_of(own, dealt, blocking, options.budget);
    if (fits(*least, blocking, options.budget)) {
      // The bound is loosest for a skewed matrix.
      const BlockCounts likely = scaled(*least, recipe.kind == MatrixKind::kRmat ? 1.3 : 1.05);
      return {.per_pe = footprint(*least, blocking).total(),
              .host = host_memory(recipe.nnz, likely, blocking, options.balance)};
    }
  }
  const bool sample_tells = !options.balance && !fits(load.maxima, blocking, options.budget);

  const auto would_fit = [&](Size other) {
    const Blocking cut = blocking.on(other);
    return std::max(cut.block_rows(), cut.block_cols()) <= corner.rows &&
           fits(shifted(measure_load(sample, other).maxima, kChance), cut, options.budget);
  };
  throw refusal({.nnz = nnz,
                 .blocking = blocking,
                 .load = load,
                 .larger = find_grid(grid, options.max_grid, would_fit),
                 .sampled = static_cast<Index>(corner.rows),
                 .least = sample_tells ? std::nullopt : least},
                options);
}

}  // namespace wafersim::spmv

#include "kernels/spmv/matrix/least_counts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

namespace wafersim::spmv {
namespace {

std::uint32_t whole_count(double count) {
  return static_cast<std::uint32_t>(std::clamp(count, 0.0, static_cast<double>(kMaxEntries)));
}

// What the largest of `blocks` independent binomial counts reaches, but for once in 10^9.
double surely_reached(double trials, double chance, double blocks) {
  if (chance <= 0 || chance >= 1) {
    return chance <= 0 ? 0 : trials;
  }
  const double needed_tail = -std::expm1(std::log(1e-9) / blocks);
  const double mean = trials * chance;
  double tail = 0;
  for (std::uint32_t count = whole_count(std::min(trials, mean + (10 * std::sqrt(mean)) + 10));
       count > 0; --count) {
    const double misses = trials - count;
    tail += std::exp(std::lgamma(trials + 1) - std::lgamma(count + 1) - std::lgamma(misses + 1) +
                     (count * std::log(chance)) + (misses * std::log1p(-chance)));
    if (tail >= needed_tail) {
      return count;
    }
  }
  return 0;
}

// The matrix contains one whose cells are filled independently, at a slightly lower density.
BlockCounts least_of_uniform(const Recipe& recipe, const Blocking& blocking) {
  const auto side = static_cast<double>(recipe.rows);
  const auto nnz = static_cast<double>(recipe.nnz);
  const double density = std::max(0.0, nnz - (7 * std::sqrt(nnz))) / (side * side);
  const double height = blocking.block_rows();
  const double width = blocking.block_cols();
  const double blocks = std::floor(side / height) * std::floor(side / width);
  const auto lines = [&](double count, double length) {
    return whole_count(surely_reached(count, 1 - std::pow(1 - density, length), blocks));
  };
  return {.entries = whole_count(surely_reached(height * width, density, blocks)),
          .columns = lines(width, height),
          .rows = lines(height, width)};
}

// What the full diagonals put into the block of PE (0, 0).
BlockCounts least_of_band(const Recipe& recipe, const Blocking& blocking) {
  const Index reach = full_diagonals(recipe.rows, recipe.nnz);
  if (reach == 0) {
    return {};
  }
  const Index height = blocking.block_rows();
  const Index width = blocking.block_cols();
  BlockCounts counts{.columns = std::min(width, height + reach - 1),
                     .rows = std::min(height, width + reach - 1)};
  for (Index row = 0; row < counts.rows; ++row) {
    counts.entries += std::min(width, row + reach) - (row < reach ? 0 : row - reach + 1);
  }
  return counts;
}

// A corner that is full on average may have gaps by chance. Its own north-west quadrant, which is
// offered over twice its share, has none.
BlockCounts least_of_rmat(const Recipe& recipe, const Blocking& blocking) {
  constexpr std::int64_t kBeyondChance = 1000;
  Recipe corner = recipe;
  while (corner.nnz >= kBeyondChance && corner.nnz < corner.rows * corner.rows) {
    corner = north_west_quadrant(corner);
  }
  if (corner.nnz < kBeyondChance) {
    return {};
  }
  const auto side = static_cast<Index>(north_west_quadrant(corner).rows);
  const Index height = std::min(side, blocking.block_rows());
  const Index width = std::min(side, blocking.block_cols());
  return {.entries = height * width, .columns = width, .rows = height};
}

// Rows that expect the same number of entries, or more. Every kind has columns like its rows.
struct Lines {
  double count = 0;
  double weight = 0;
  // The part of that which falls into the heaviest column, where one stands out.
  double in_heaviest = 0;
};

// A full quadrant passes entries on. Counting them where they were bound, as if they could share
// a cell, only lowers the number of blocks in which a line has one.
std::vector<Lines> lines_of_rmat(const Recipe& recipe) {
  const auto [north_west, north, not_south_east] = kCumulativePercent;
  const auto odds = [](std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  const auto levels = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(recipe.rows - 1)));
  // How many strips there are of each height and each number of turns to the south.
  using Strips = std::map<std::pair<std::int64_t, int>, double>;
  std::vector<Lines> lines;
  Strips strips{{{recipe.rows, 0}, 1}};
  for (int level = 0; !strips.empty(); ++level) {
    for (const auto& [strip, count] : std::exchange(strips, {})) {
      const auto [height, south] = strip;
      if (height == 1) {
        const double weight = static_cast<double>(recipe.nnz) *
                              std::pow(odds(north, 100), level - south) *
                              std::pow(odds(100 - north, 100), south);
        const double all_west = std::pow(odds(north_west, north), levels - south) *
                                std::pow(odds(not_south_east - north, 100 - north), south);
        lines.push_back({.count = count, .weight = weight, .in_heaviest = weight * all_west});
      } else {
        strips[{(height + 1) / 2, south}] += count;
        strips[{height / 2, south + 1}] += count;
      }
    }
  }
  return lines;
}

// The share of a band's rows that an edge of the matrix cuts short, by at most half.
double share_cut_short(const Recipe& recipe) {
  return std::min(1.0,
                  2.0 * full_diagonals(recipe.rows, recipe.nnz) / static_cast<double>(recipe.rows));
}

std::vector<Lines> lines_of(const Recipe& recipe) {
  if (recipe.kind == MatrixKind::kRmat) {
    return lines_of_rmat(recipe);
  }
  const auto side = static_cast<double>(recipe.rows);
  const double weight = static_cast<double>(recipe.nnz) / side;
  const double cut = recipe.kind == MatrixKind::kBanded ? side * share_cut_short(recipe) : 0;
  return {{.count = side - cut, .weight = weight}, {.count = cut, .weight = weight / 2}};
}

// The rows that have an entry in the first of `parts` block columns. That one is dealt the heaviest
// column, and then others up to its share. They are chosen by weight alone, so each row meets them
// at random.
double rows_met(const Recipe& recipe, int parts) {
  const std::vector<Lines> lines = lines_of(recipe);
  double heaviest = 0;
  for (const Lines& alike : lines) {
    heaviest += alike.count * std::min(alike.in_heaviest, 1.0);
  }
  const double others = std::max(0.0, (1.0 / parts) - (heaviest / static_cast<double>(recipe.nnz)));
  double rows = 0;
  for (const Lines& alike : lines) {
    rows -= alike.count * std::expm1(-(alike.in_heaviest + (alike.weight * others)));
  }
  return rows;
}

// How much of the scatter of independent counts is sure to be left between dealt blocks. Dealing
// evens out whole block rows and columns, and leaves little to chance among lines that differ in
// weight: a band's short ones, and those of a power law.
double scatter_left(const Recipe& recipe, Size used) {
  const double evened = (1 - (1.0 / used.width)) * (1 - (1.0 / used.height));
  if (recipe.kind == MatrixKind::kBanded) {
    return evened * std::max(0.0, 1 - (2 * share_cut_short(recipe)));
  }
  return recipe.kind == MatrixKind::kUniform ? evened : 0;
}

}  // namespace

BlockCounts least_in_own_order(const Recipe& recipe, const Blocking& blocking) {
  switch (recipe.kind) {
    case MatrixKind::kUniform:
      return least_of_uniform(recipe, blocking);
    case MatrixKind::kBanded:
      return least_of_band(recipe, blocking);
    case MatrixKind::kRmat:
      break;
  }
  return least_of_rmat(recipe, blocking);
}

BlockCounts least_when_dealt(const Recipe& recipe, const Blocking& blocking) {
  const Size used{.width = static_cast<int>(ceil_div(recipe.rows, blocking.block_cols())),
                  .height = static_cast<int>(ceil_div(recipe.rows, blocking.block_rows()))};
  const double scatter = scatter_left(recipe, used);
  // Without scatter, the mean of one block row or column is all that is known.
  const auto fullest = [&](double trials, double mean, int in_line) {
    const double blocks = scatter > 0 ? static_cast<double>(used.area()) : in_line;
    const double excess = surely_reached(trials, mean / trials, blocks) - mean;
    return whole_count(mean + std::min(excess, excess * scatter));
  };
  const double height = blocking.block_rows();
  const double width = blocking.block_cols();
  const Index columns = fullest(width, rows_met(recipe, used.height) / used.width, used.width);
  const Index rows = fullest(height, rows_met(recipe, used.width) / used.height, used.height);
  const double mean = static_cast<double>(recipe.nnz) / static_cast<double>(used.area());
  const Index entries = std::max(whole_count(mean), fullest(height * width, mean, used.height));
  return {.entries = std::max({entries, columns, rows}), .columns = columns, .rows = rows};
}

}  // namespace wafersim::spmv

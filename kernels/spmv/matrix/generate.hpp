// Seeded matrices and vectors. The same arguments give the same bits on every host.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/spmv/matrix/sparse_matrix.hpp"

namespace wafersim::spmv {

enum class MatrixKind : std::uint8_t {
  // Every set of places is equally likely.
  kUniform,
  // A power-law graph: entries fall into the four quadrants, recursively, with the odds
  // 57 : 19 : 19 : 5. A quadrant that is full takes no more.
  kRmat,
  // The narrowest band around the diagonal that holds the entries. Only its two outermost
  // diagonals have gaps.
  kBanded,
};

// The odds of kRmat's quadrants, row by row and added up. The last takes the rest.
inline constexpr std::array<std::uint64_t, 3> kCumulativePercent{57, 76, 95};

struct Recipe {
  MatrixKind kind = MatrixKind::kUniform;
  std::int64_t rows = 0;
  std::int64_t nnz = 0;
};

// Throws an InputError for kernel.generate.rows or kernel.generate.nnz if the size is impossible.
void check_size(std::int64_t rows, std::int64_t nnz);

// How many diagonals of a banded matrix have no gaps: the main one, and those above it.
Index full_diagonals(std::int64_t rows, std::int64_t nnz);

// The recipe for matrices that are like the north-west quadrant of those of `whole`.
Recipe north_west_quadrant(const Recipe& whole);

// A square matrix of exactly `nnz` entries, all 1. It checks the size first.
SparseMatrix generate_matrix(MatrixKind kind, std::int64_t rows, std::int64_t nnz,
                             std::uint64_t seed);

// These two draw from (0, 1], so that no entry drops out of the product unnoticed. One seed serves
// all three functions: each derives a stream of its own from it.
void randomize_values(SparseMatrix& matrix, std::uint64_t seed);
std::vector<float> random_vector(std::size_t length, std::uint64_t seed);

}  // namespace wafersim::spmv

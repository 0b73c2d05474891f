#include "kernels/spmv/matrix/balance.hpp"

#include <gmock/gmock.h>

#include "kernels/spmv/matrix/generate.hpp"
#include "tests/matrix/support.hpp"

namespace wafersim::spmv {
namespace {

TEST(Balance, BringsSkewedAndBandedMatricesCloseToTheMeanLoad) {
  const Size grid{.width = 16, .height = 16};
  constexpr std::uint32_t kMean = 400;
  for (const MatrixKind kind : {MatrixKind::kRmat, MatrixKind::kBanded}) {
    const SparseMatrix matrix = generate_matrix(kind, 10'000, grid.area() * kMean, 1);
    const Load before = measure_load(matrix, grid);
    const Load after = measure_load(balance(matrix, grid).ordering.reorder(matrix), grid);
    EXPECT_GT(before.maxima.entries, 10 * kMean);
    // Five standard deviations of a count that is left to chance.
    EXPECT_LT(after.maxima.entries, kMean + (5 * 20));
    EXPECT_LT(after.bytes_per_pe * 3, before.bytes_per_pe);
  }
}

TEST(Balance, KeepsAnOrderThatItCannotImprove) {
  // Each PE has one full row of its block, which any shuffle of the rows can only match.
  std::vector<Entry> entries;
  for (Index col = 0; col < 64; ++col) {
    for (Index y = 0; y < 4; ++y) {
      entries.push_back({.row = 16 * y, .col = col, .value = 1});
    }
  }
  const SparseMatrix matrix(64, 64, entries);
  EXPECT_EQ(entries_of(balance(matrix, {4, 4}).ordering.reorder(matrix)), entries_of(matrix));
}

TEST(Balance, NeverRaisesTheBytesPerPe) {
  for (int seed = 0; seed < 100; ++seed) {
    const SparseMatrix matrix = generate_matrix(static_cast<MatrixKind>(seed % 3), 10 + seed, seed,
                                                static_cast<std::uint64_t>(seed));
    const Size grid{.width = 2 + (seed % 7), .height = 4 + (seed % 11)};
    const Arrangement balanced = balance(matrix, grid);
    const Bytes bytes = measure_load(balanced.ordering.reorder(matrix), grid).bytes_per_pe;
    EXPECT_EQ(balanced.load.bytes_per_pe, bytes);
    EXPECT_LE(bytes, measure_load(matrix, grid).bytes_per_pe);
  }
}

}  // namespace
}  // namespace wafersim::spmv

#include "kernels/spmv/matrix/distribute.hpp"

#include <gmock/gmock.h>

#include "kernels/spmv/matrix/generate.hpp"
#include "kernels/spmv/matrix/reference_product.hpp"
#include "tests/matrix/support.hpp"

namespace wafersim::spmv {
namespace {

// Multiplies block by block, from the arrays that the PEs would get.
std::vector<float> multiply(const Partition& partition, std::span<const float> x, Index rows) {
  const Blocking& blocking = partition.blocking();
  std::vector<float> y(rows);
  for_each_coord(blocking.grid(), [&](Coord pe) {
    const Block block = partition.block(pe);
    for (std::size_t column = 0; column < block.column_indices.size(); ++column) {
      const float factor = x[blocking.cols_of(pe.x).first + block.column_indices[column]];
      for (std::size_t i = 0; i < block.column_counts[column]; ++i) {
        const std::size_t entry = block.column_starts[column] + i;
        y.at(blocking.rows_of(pe.y).first + block.rows[block.row_positions[entry]]) +=
            block.values[entry] * factor;
      }
    }
  });
  return y;
}

void expect_right_product(SparseMatrix matrix, Size grid, bool balance) {
  randomize_values(matrix, 1);
  const std::vector<float> x = random_vector(matrix.cols(), 1);
  const DistributeOptions options{.budget = kBudget, .max_grid = kWafer, .balance = balance};
  const Distribution placed = distribute(matrix, grid, arrange(matrix, grid, options));
  const std::vector<float> y =
      multiply(placed.partition, placed.ordering.reorder_x(x), matrix.rows());
  EXPECT_NO_THROW(ReferenceProduct(matrix, x).check(placed.ordering.restore_y(y)));
}

auto attempt(const SparseMatrix& matrix, Size grid, Bytes budget = kBudget, Size most = kWafer) {
  return [=] { arrange(matrix, grid, {.budget = budget, .max_grid = most}); };
}

TEST(Distribute, BlocksGiveTheProductInTheOriginalOrder) {
  for (const Size grid : {kMinGrid, Size{3, 7}, Size{257, 4}, Size{2, 400}}) {
    for (const bool balance : {false, true}) {
      expect_right_product(generate_matrix(MatrixKind::kRmat, 301, 3000, 1), grid, balance);
      expect_right_product(generate_matrix(MatrixKind::kBanded, 301, 3000, 1), grid, balance);
      expect_right_product(generate_matrix(MatrixKind::kRmat, 301, 90, 1), grid, balance);
      expect_right_product(dense(3, 50), grid, balance);
      expect_right_product(dense(50, 1), grid, balance);
      expect_right_product({5, 5, {}}, grid, balance);
    }
  }
}

TEST(Distribute, ArraysMustStayBelowTheBudgetAndTheErrorListsThem) {
  // The one entry lies on PE (1, 2); Lx is 5 and Ly is 10.
  const SparseMatrix matrix(80, 40, {{45, 30, 1}});
  constexpr Bytes kNeeded{6 + 6 + 26 + (20 * 5) + (4 * 10)};
  EXPECT_NO_THROW(attempt(matrix, kMinGrid, kNeeded + Bytes{1})());
  EXPECT_THAT(attempt(matrix, kMinGrid, kNeeded), is_refused_for_key("kernel.width"));
  EXPECT_THAT(attempt(matrix, kMinGrid, kNeeded),
              is_refused("PE (1, 2) with 178 bytes: entries 6, columns 6, rows 26, x 100, y 40",
                         "fits on 3 x 4"));
}

TEST(Distribute, ProposesAGridThatFitsWithinTheMachine) {
  for (const MatrixKind kind : {MatrixKind::kUniform, MatrixKind::kRmat, MatrixKind::kBanded}) {
    const SparseMatrix matrix = generate_matrix(kind, 10'000, 60'000, 1);
    for (const bool balance : {false, true}) {
      const DistributeOptions options{.budget = kBudget, .max_grid = {5, 994}, .balance = balance};
      const Size grid = proposed_grid([&] { arrange(matrix, kMinGrid, options); });
      EXPECT_LE(grid.width, 5);
      EXPECT_NO_THROW(arrange(matrix, grid, options));
    }
  }
}

TEST(Distribute, ALargeMatrixIsNotBalancedJustToProposeAGrid) {
  const SparseMatrix matrix(1'000'000, 1'000'000, {});
  const DistributeOptions options{.budget = kBudget, .max_grid = kWafer, .balance = true};
  EXPECT_THAT([&] { arrange(matrix, kMinGrid, options); },
              is_refused("It fits on", "without kernel.balance"));
}

TEST(Distribute, SaysSoWhenTheLargestGridIsTooSmall) {
  EXPECT_THAT(attempt(dense(400, 400), kMinGrid, kBudget, {3, 5}),
              is_refused("No larger grid", "3 x 5"));
  EXPECT_THAT(attempt({kMaxDimension, kMaxDimension, {}}, kMinGrid),
              is_refused("No larger grid", "750 x 994"));
}

TEST(Distribute, RefusesBlocksBeyond16BitsHoweverLargeTheBudget) {
  constexpr Bytes kAmple{1'000'000'000};
  EXPECT_NO_THROW(attempt({4 * 65535, 2 * 65535, {}}, kMinGrid, kAmple)());
  for (const SparseMatrix& matrix : {SparseMatrix((4 * 65535) + 1, 1, {}),
                                     SparseMatrix(1, (2 * 65535) + 1, {}), dense(1024, 512)}) {
    EXPECT_THAT(attempt(matrix, kMinGrid, kAmple), is_refused("16-bit", "It fits on"));
  }
}

TEST(Distribute, NeedsTwoColumnsAndFourRows) {
  EXPECT_THAT(attempt(dense(4, 4), {1, 4}), is_refused("kernel.width is 1", "at least 2"));
  EXPECT_THAT(attempt(dense(4, 4), {2, 3}), is_refused("kernel.height is 3", "at least 4"));
}

}  // namespace
}  // namespace wafersim::spmv

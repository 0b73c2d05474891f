#include "kernels/spmv/matrix/forecast.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/matrix/support.hpp"

namespace wafersim::spmv {
namespace {

constexpr DistributeOptions kUsualOptions{.budget = kBudget, .max_grid = kWafer};

class ForecastOf : public testing::TestWithParam<std::tuple<MatrixKind, int>> {
 protected:
  Recipe recipe_{std::get<0>(GetParam()), std::get<1>(GetParam()), 2'100'000};
  SparseMatrix matrix_ = generate_matrix(recipe_.kind, recipe_.rows, recipe_.nnz, 1);
};

TEST_P(ForecastOf, AQuadrantHasTheEntriesThatTheMatrixHasThere) {
  const Recipe quadrant = north_west_quadrant(recipe_);
  const auto inside = std::ranges::count_if(matrix_.entries(), [&](const Entry& entry) {
    return std::max(entry.row, entry.col) < quadrant.rows;
  });
  EXPECT_NEAR(static_cast<double>(quadrant.nnz) / static_cast<double>(inside), 1, 0.01);
}

TEST_P(ForecastOf, AMatrixThatJustFitsIsNotRefused) {
  for (const Size grid : {Size{150, 150}, Size{60, 700}, Size{500, 500}}) {
    const Bytes needed = measure_load(matrix_, grid).bytes_per_pe;
    const DistributeOptions exact{.budget = needed + Bytes{1}, .max_grid = kWafer};
    EXPECT_LE(forecast(recipe_, grid, exact).per_pe, needed);
  }
}

TEST_P(ForecastOf, TheProposedGridFitsAndOneOfHalfItsSideDoesNot) {
  const DistributeOptions options{.budget = kBudget, .max_grid = {4000, 4000}};
  const Size grid = proposed_grid([&] { forecast(recipe_, kMinGrid, options); });
  ASSERT_GT(grid.width, kMinGrid.width);
  EXPECT_LT(measure_load(matrix_, grid).bytes_per_pe, kBudget);
  EXPECT_GT(measure_load(matrix_, {grid.width / 2, grid.height / 2}).bytes_per_pe, kBudget);
}

INSTANTIATE_TEST_SUITE_P(SparseAndDense, ForecastOf,
                         testing::Combine(testing::Values(MatrixKind::kUniform, MatrixKind::kRmat,
                                                          MatrixKind::kBanded),
                                          testing::Values(2001, 300'000)));

TEST(Forecast, ARefusalNamesTheFullestPeAndSaysThatItIsAnEstimate) {
  EXPECT_THAT(
      [] { forecast({MatrixKind::kRmat, 1'000'000, 20'000'000}, {100, 100}, kUsualOptions); },
      is_refused("estimated", "PE (0, 0)", "bytes: entries", "balance: true may help"));
}

TEST(Forecast, ABalancedMatrixIsRefusedOnlyIfAnEvenSpreadIsTooMuch) {
  const Recipe recipe{MatrixKind::kRmat, 1'000'000, 20'000'000};
  const DistributeOptions options{.budget = kBudget, .max_grid = kWafer, .balance = true};
  // 2,000 entries, and 100 elements each of x and y.
  EXPECT_EQ(forecast(recipe, {100, 100}, options).per_pe,
            Bytes{(6 * 2000) + (20 * 100) + (4 * 100)});
  EXPECT_THAT([&] { forecast(recipe, {40, 40}, options); }, is_refused("in any order"));
}

TEST(Forecast, ASmallMatrixIsLeftToBeJudgedExactly) {
  EXPECT_NO_THROW(forecast({MatrixKind::kUniform, 5000, 2'000'000}, kMinGrid, kUsualOptions));
}

}  // namespace
}  // namespace wafersim::spmv

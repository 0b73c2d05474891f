#include "kernels/spmv/matrix/forecast.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "kernels/spmv/matrix/balance.hpp"
#include "tests/matrix/support.hpp"

namespace wafersim::spmv {
namespace {

constexpr DistributeOptions kUsualOptions{.budget = kBudget, .max_grid = kWafer};

class ForecastOf : public testing::TestWithParam<std::tuple<MatrixKind, int>> {
 protected:
  Recipe recipe_{std::get<0>(GetParam()), std::get<1>(GetParam()), 2'100'000};
  SparseMatrix matrix_ = generate_matrix(recipe_.kind, recipe_.rows, recipe_.nnz, 1);

  [[nodiscard]] Bytes bytes_per_pe(Size grid, bool balanced) const {
    return (balanced ? balance(matrix_, grid).load : measure_load(matrix_, grid)).bytes_per_pe;
  }
};

TEST_P(ForecastOf, AQuadrantHasTheEntriesThatTheMatrixHasThere) {
  const Recipe quadrant = north_west_quadrant(recipe_);
  const auto inside = std::ranges::count_if(matrix_.entries(), [&](const Entry& entry) {
    return std::max(entry.row, entry.col) < quadrant.rows;
  });
  EXPECT_NEAR(static_cast<double>(quadrant.nnz) / static_cast<double>(inside), 1, 0.01);
}

TEST_P(ForecastOf, AMatrixThatJustFitsIsNotRefused) {
  for (const Size grid : {Size{150, 150}, Size{60, 700}, Size{500, 500}, Size{700, 20}}) {
    for (const bool balanced : {false, true}) {
      const Bytes needed = bytes_per_pe(grid, balanced);
      const DistributeOptions exact{
          .budget = needed + Bytes{1}, .max_grid = kWafer, .balance = balanced};
      EXPECT_LE(forecast(recipe_, grid, exact).per_pe, needed);
    }
  }
}

TEST_P(ForecastOf, TheHostsMemoryIsNearWhatItProvesToBe) {
  constexpr Size kGrid{150, 150};
  const auto [ordering, load] = balance(matrix_, kGrid);
  const HostMemory found =
      host_memory(recipe_.nnz, load.maxima, {matrix_, kGrid}, !ordering.moves_nothing());
  const HostMemory foreseen =
      forecast(recipe_, kGrid, {.budget = Bytes{1 << 20}, .max_grid = kWafer, .balance = true})
          .host;
  const auto ratio = [&](Bytes HostMemory::* part) {
    return static_cast<double>((foreseen.*part).count()) /
           static_cast<double>((found.*part).count());
  };
  EXPECT_GT(ratio(&HostMemory::to_prepare), 0.98);
  EXPECT_NEAR(ratio(&HostMemory::to_run), 1, 0.2);
}

TEST_P(ForecastOf, ABalancedMatrixThatIsASeventhTooLargeIsRefused) {
  constexpr Size kGrid{36, 36};
  const DistributeOptions options{.budget = Bytes{bytes_per_pe(kGrid, true).count() * 7 / 8},
                                  .max_grid = kWafer,
                                  .balance = true};
  EXPECT_THAT([&] { forecast(recipe_, kGrid, options); }, is_refused_for_key("kernel.width"));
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

TEST(Forecast, ABalancedMatrixIsRefusedForItsListsOfRowsAsWellAsItsEntries) {
  const Recipe recipe{MatrixKind::kUniform, 1'000'000, 20'000'000};
  const DistributeOptions options{.budget = kBudget, .max_grid = kWafer, .balance = true};
  // 2,000 entries take a quarter of the budget, but lie in 1,800 rows and columns.
  EXPECT_THAT([&] { forecast(recipe, {100, 100}, options); },
              is_refused("even when balanced", "needs at least", "By array: entries"));
  EXPECT_THAT([&] { forecast(recipe, {40, 40}, options); }, is_refused("in any order"));
}

TEST(Forecast, TheFullestOfManyUniformBlocksLiesWellAboveTheirMean) {
  // 320 entries, with a standard deviation of 17.9, in 4,000 (1 - exp(-0.08)) = 307 rows and
  // columns, with one of 16.8. Among 62,500 blocks, 84 are expected three deviations up.
  const Bytes per_pe =
      forecast({MatrixKind::kUniform, 1'000'000, 20'000'000}, {250, 250}, kUsualOptions).per_pe;
  EXPECT_GT(per_pe, Bytes{(6 * 373) + (32 * 357) + (24 * 16)});
}

TEST(Forecast, ASmallMatrixIsLeftToBeJudgedExactly) {
  EXPECT_NO_THROW(forecast({MatrixKind::kUniform, 5000, 2'000'000}, kMinGrid, kUsualOptions));
}

}  // namespace
}  // namespace wafersim::spmv

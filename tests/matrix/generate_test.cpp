#include "kernels/spmv/matrix/generate.hpp"

#include <gmock/gmock.h>

#include <array>

#include "kernels/spmv/matrix/matrix_market.hpp"
#include "tests/matrix/support.hpp"

namespace wafersim::spmv {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::Each;
using testing::Field;
using testing::Gt;
using testing::Le;
using testing::Lt;
using testing::Pointwise;

constexpr std::array kKinds{MatrixKind::kUniform, MatrixKind::kRmat, MatrixKind::kBanded};

std::array<double, 4> quadrant_shares(const SparseMatrix& matrix) {
  std::array<double, 4> shares{};
  const Index half = matrix.rows() / 2;
  for (const Entry& entry : matrix.entries()) {
    shares.at((2 * (entry.row / half)) + (entry.col / half)) +=
        1 / static_cast<double>(matrix.nnz());
  }
  return shares;
}

void expect_exact_count(MatrixKind kind, Index rows, Index nnz) {
  const SparseMatrix matrix = generate_matrix(kind, rows, nnz, 1);
  EXPECT_EQ(matrix.nnz(), nnz) << rows << " rows";
  EXPECT_THAT(entries_of(matrix),
              Each(AllOf(Field(&Entry::row, Lt(rows)), Field(&Entry::col, Lt(rows)),
                         Field(&Entry::value, 1))));
}

TEST(Generate, MakesExactlyTheEntriesAskedForFromEmptyToDense) {
  for (const MatrixKind kind : kKinds) {
    for (const Index rows : {1U, 2U, 7U, 16U}) {
      for (Index nnz = 0; nnz <= rows * rows; ++nnz) {
        expect_exact_count(kind, rows, nnz);
      }
    }
    expect_exact_count(kind, 300, (300 * 300) - 1);
    // Sparse, but with over a hundred collisions.
    expect_exact_count(kind, 1000, 15'000);
    expect_exact_count(kind, kMaxDimension, 100);
  }
}

TEST(Generate, DependsOnTheSeedAlone) {
  for (const MatrixKind kind : kKinds) {
    const std::vector<Entry> first = entries_of(generate_matrix(kind, 100, 400, 1));
    EXPECT_EQ(entries_of(generate_matrix(kind, 100, 400, 1)), first);
    EXPECT_NE(entries_of(generate_matrix(kind, 100, 400, 2)), first);
  }
}

TEST(Generate, QuadrantsGetTheirStatedShares) {
  EXPECT_THAT(quadrant_shares(generate_matrix(MatrixKind::kUniform, 4096, 50'000, 1)),
              Each(DoubleNear(0.25, 0.01)));
  EXPECT_THAT(quadrant_shares(generate_matrix(MatrixKind::kRmat, 4096, 50'000, 1)),
              Pointwise(DoubleNear(0.01), {0.57, 0.19, 0.19, 0.05}));
}

TEST(Generate, ABandFillsItsInnerDiagonalsFirst) {
  std::vector<int> at_distance(100);
  const SparseMatrix matrix = generate_matrix(MatrixKind::kBanded, 100, 100 + (2 * 99) + 30, 1);
  for (const Entry& entry : matrix.entries()) {
    ++at_distance.at(std::max(entry.row, entry.col) - std::min(entry.row, entry.col));
  }
  EXPECT_THAT(std::span(at_distance).first(3), testing::ElementsAre(100, 2 * 99, 30));
}

TEST(Generate, RefusesImpossibleSizes) {
  const auto request = [](std::int64_t rows, std::int64_t nnz) {
    return [=] { generate_matrix(MatrixKind::kUniform, rows, nnz, 1); };
  };
  EXPECT_THAT(request(4, 17), is_refused("kernel.generate.nnz is 17", "0 to 16"));
  EXPECT_THAT(request(4, -1), is_refused_for_key("kernel.generate.nnz"));
  EXPECT_THAT(request(1'000'000, 100'000'001), is_refused_for_key("kernel.generate.nnz"));
  EXPECT_THAT(request(0, 0), is_refused_for_key("kernel.generate.rows"));
  EXPECT_THAT(request(std::int64_t{1} << 32U, 1), is_refused_for_key("kernel.generate.rows"));
}

TEST(Generate, ValuesAndXAreNonzeroAndUnrelatedUnderOneSeed) {
  SparseMatrix matrix = dense(1, 1000);
  randomize_values(matrix, 1);
  const std::vector<float> x = random_vector(1000, 1);
  EXPECT_THAT(x, Each(AllOf(Gt(0), Le(1))));
  EXPECT_THAT(entries_of(matrix), Each(Field(&Entry::value, AllOf(Gt(0), Le(1)))));
  float product = 0;
  for (const Entry& entry : matrix.entries()) {
    product += entry.value * x[entry.col];
  }
  // Independent draws average 1/4; equal ones would average 1/3.
  EXPECT_NEAR(product, 250, 30);
}

TEST(Generate, RemakesTheShippedMatrixAsItsCommentSays) {
  EXPECT_EQ(entries_of(generate_matrix(MatrixKind::kRmat, 16, 108, 1)),
            entries_of(read_matrix_market(WAFERSIM_SOURCE_DIR "/scenarios/matrices/rmat16.mtx")));
}

}  // namespace
}  // namespace wafersim::spmv

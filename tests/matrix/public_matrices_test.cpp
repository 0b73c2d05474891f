// Tests against public Matrix Market files, which are kept beside the repository.
#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>

#include "kernels/spmv/matrix/matrix_market.hpp"
#include "kernels/spmv/matrix/partition.hpp"
#include "tests/matrix/support.hpp"
#include "tests/public_data.hpp"

namespace wafersim::spmv {
namespace {

// A row of expected.csv. The figures are empty where no other reader gave any.
struct Expected {
  std::string file, valid, rows, cols, nnz, sum, sum_imag, nonzero, sum_abs, policy;
};

std::vector<Expected> with_policy(std::string_view policy) {
  std::ifstream table(public_matrices() / "expected.csv");
  std::vector<Expected> found;
  for (std::string line; std::getline(table, line);) {
    std::istringstream cells(line);
    Expected row;
    for (std::string* cell : {&row.file, &row.valid, &row.rows, &row.cols, &row.nnz, &row.sum,
                              &row.sum_imag, &row.nonzero, &row.sum_abs, &row.policy}) {
      std::getline(cells, *cell, ',');
    }
    if (row.policy == policy) {
      found.push_back(row);
    }
  }
  EXPECT_FALSE(found.empty());
  return found;
}

void expect_figures(const SparseMatrix& matrix, const Expected& expected) {
  double sum = 0;
  double sum_abs = 0;
  for (const Entry& entry : matrix.entries()) {
    sum += static_cast<double>(entry.value);
    sum_abs += std::abs(static_cast<double>(entry.value));
  }
  EXPECT_EQ(matrix.rows(), std::stoul(expected.rows));
  EXPECT_EQ(matrix.cols(), std::stoul(expected.cols));
  EXPECT_EQ(matrix.nnz(), std::stoul(expected.nnz));
  const double tolerance = 0x1p-23 * sum_abs;
  EXPECT_NEAR(sum, std::stod(expected.sum), tolerance);
  EXPECT_NEAR(sum_abs, std::stod(expected.sum_abs), tolerance);
}

class PublicMatrices : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(public_matrices())) {
      GTEST_SKIP() << "the public matrices are not at " << public_matrices();
    }
  }
};

TEST_F(PublicMatrices, ValidFilesAreReadRightOrRefusedAsComplex) {
  for (const Expected& expected : with_policy("accept")) {
    SCOPED_TRACE(expected.file);
    const auto load = [&] { return read_matrix_market(public_matrices() / expected.file); };
    if (expected.sum_imag.empty()) {
      expect_figures(load(), expected);
    } else {
      EXPECT_THAT(load, is_refused("is complex"));
    }
  }
}

TEST_F(PublicMatrices, InvalidFilesAreRefusedWithALineNumber) {
  for (const Expected& expected : with_policy("reject")) {
    EXPECT_THAT([&] { read_matrix_market(public_matrices() / expected.file); },
                testing::ThrowsMessage<InputError>(
                    testing::ContainsRegex(expected.file + ":[1-9][0-9]*: ")));
  }
}

TEST_F(PublicMatrices, DoubtfulFilesAreNeverMisread) {
  for (const Expected& expected : with_policy("either")) {
    SCOPED_TRACE(expected.file);
    try {
      const SparseMatrix matrix = read_matrix_market(public_matrices() / expected.file);
      if (!expected.sum.empty()) {
        expect_figures(matrix, expected);
      }
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::ContainsRegex(expected.file + ":[1-9][0-9]*: "));
    }
  }
}

TEST_F(PublicMatrices, TheVendorsExampleReducesIn188Wavelets) {
  const Size grid{.width = 4, .height = 4};
  const Partition partition(read_matrix_market(public_matrices() / "sdk/rmat4.4x4.lb.mtx"), grid);
  const auto y_length = static_cast<int>(partition.blocking().y_length());
  // One for the length of each message, and two for each hop of each partial sum.
  int wavelets = grid.height * grid.width * (grid.width - 1);
  for_each_coord(grid, [&](Coord pe) {
    for (const LocalIndex row : partition.block(pe).rows) {
      wavelets += 2 * std::abs((row / y_length) - pe.x);
    }
  });
  EXPECT_EQ(wavelets, 188);
}

}  // namespace
}  // namespace wafersim::spmv

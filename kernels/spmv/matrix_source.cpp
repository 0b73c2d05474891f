#include "kernels/spmv/matrix_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "kernels/spmv/matrix/matrix_market.hpp"

namespace wafersim::spmv {
namespace {

constexpr std::int64_t kDefaultRows = 256;
constexpr std::int64_t kDefaultEntriesPerRow = 8;

}  // namespace

void MatrixSource::declare(Keys& keys) {
  keys.add("matrix", file_, "a Matrix Market file, plain or gzipped")
      .otherwise("a generated matrix");
  keys.choice("generate.kind", kind_,
              {{"uniform", MatrixKind::kUniform},
               {"rmat", MatrixKind::kRmat},
               {"banded", MatrixKind::kBanded}},
              "where the entries of a generated matrix lie")
      .otherwise("uniform");
  keys.add("generate.rows", rows_, "rows, and columns, of a generated matrix")
      .range(1, std::int64_t{kMaxDimension})
      .otherwise(std::to_string(kDefaultRows));
  keys.add("generate.nnz", nnz_, "entries of a generated matrix")
      .range(0, static_cast<std::int64_t>(kMaxEntries))
      .otherwise(fmt::format("{} per row", kDefaultEntriesPerRow));
  keys.choice("values", values_, {{"file", Values::kFile}, {"random", Values::kRandom}},
              "the matrix's own values, which are 1 if it is generated, or random ones");
}

Forecast MatrixSource::forecast(Size grid, const DistributeOptions& options) const {
  return file_ ? Forecast{} : spmv::forecast(recipe(), grid, options);
}

SparseMatrix MatrixSource::make(std::uint64_t seed) const {
  if (file_ && (kind_ || rows_ || nnz_)) {
    throw InputError("kernel.matrix",
                     "names a file, but kernel.generate is set too (leave one out, or set "
                     "kernel.matrix to null)");
  }
  if (file_ && file_->empty()) {
    throw InputError("kernel.matrix", "is empty, but must be a path, or null to generate a matrix");
  }
  const auto [kind, rows, nnz] = recipe();
  SparseMatrix matrix = file_ ? read_matrix_market(*file_) : generate_matrix(kind, rows, nnz, seed);
  if (values_ == Values::kRandom) {
    randomize_values(matrix, seed);
  }
  return matrix;
}

Recipe MatrixSource::recipe() const {
  const std::int64_t rows = rows_.value_or(kDefaultRows);
  return {.kind = kind_.value_or(MatrixKind::kUniform),
          .rows = rows,
          .nnz = nnz_.value_or(rows * std::min(rows, kDefaultEntriesPerRow))};
}

}  // namespace wafersim::spmv

// The parameters that say which matrix spmv multiplies: a file, or one that is generated.
#pragma once

#include <filesystem>
#include <optional>

#include "base/keys.hpp"
#include "kernels/spmv/matrix/forecast.hpp"

namespace wafersim::spmv {

class MatrixSource {
 public:
  void declare(Keys& keys);
  // Both throw InputError. Nothing is forecast for a file.
  [[nodiscard]] Forecast forecast(Size grid, const DistributeOptions& options) const;
  [[nodiscard]] SparseMatrix make(std::uint64_t seed) const;

 private:
  enum class Values : std::uint8_t { kFile, kRandom };

  [[nodiscard]] Recipe recipe() const;

  std::optional<std::filesystem::path> file_;
  std::optional<MatrixKind> kind_;
  std::optional<std::int64_t> rows_;
  std::optional<std::int64_t> nnz_;
  Values values_ = Values::kFile;
};

}  // namespace wafersim::spmv

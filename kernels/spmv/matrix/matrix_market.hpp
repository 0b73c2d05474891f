// A strict reader of Matrix Market files, plain or gzipped.
#pragma once

#include <filesystem>

#include "kernels/spmv/matrix/sparse_matrix.hpp"

namespace wafersim::spmv {

// Reads a coordinate or array matrix of real, integer or pattern values. The lower triangle of a
// symmetric or skew-symmetric matrix is mirrored. A coordinate file's zeros are kept as entries and
// its duplicates added up; an array's zeros are dropped.
//
// Anything else, such as complex values, values too large for f32, or sizes beyond kMaxDimension,
// kMaxEntries or the host's memory, throws an InputError of the form "path:line: cause". So does
// far more text than the entries account for.
SparseMatrix read_matrix_market(const std::filesystem::path& path);

}  // namespace wafersim::spmv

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
// kMaxEntries or TextLimits, throws an InputError of the form "path:line: cause". Memory follows
// what the file holds, not what its header claims.
SparseMatrix read_matrix_market(const std::filesystem::path& path);

}  // namespace wafersim::spmv

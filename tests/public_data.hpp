// Where tests find the public matrices and measurements, which are kept beside the repository. A
// test that needs them skips itself if they are missing.
#pragma once

#include <filesystem>

namespace wafersim {

inline std::filesystem::path public_data() { return WAFERSIM_SOURCE_DIR "/../shared"; }

inline std::filesystem::path public_matrices() { return public_data() / "matrices"; }

}  // namespace wafersim

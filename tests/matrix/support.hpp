// What the matrix tests share: a machine, files that clean up, and ways to read refusals.
#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/errors.hpp"
#include "base/geometry.hpp"
#include "base/units.hpp"
#include "kernels/spmv/matrix/sparse_matrix.hpp"
#include "tests/refusal.hpp"

namespace wafersim::spmv {

inline constexpr Bytes kBudget{std::int64_t{46} * 1024};
inline constexpr Size kWafer{.width = 750, .height = 994};

inline std::ostream& operator<<(std::ostream& out, const Entry& entry) {
  return out << "(" << entry.row << ", " << entry.col << ") = " << entry.value;
}

inline std::vector<Entry> entries_of(const SparseMatrix& matrix) {
  return {matrix.entries().begin(), matrix.entries().end()};
}

inline SparseMatrix dense(Index rows, Index cols) {
  std::vector<Entry> entries;
  for (Index row = 0; row < rows; ++row) {
    for (Index col = 0; col < cols; ++col) {
      entries.push_back({.row = row, .col = col, .value = 1});
    }
  }
  return {rows, cols, std::move(entries)};
}

// Matches a function that throws an InputError whose message holds all of `parts`.
template <class... Parts>
auto is_refused(const Parts&... parts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(parts)...));
}

inline auto is_refused_for_key(const std::string& key) {
  return testing::Throws<InputError>(testing::Property(&InputError::key, key));
}

// The grid that ends the message with which `action` is refused.
template <class Action>
Size proposed_grid(Action action) {
  constexpr std::string_view kLead = " on ";
  const std::string message = refusal_of(action);
  Size grid;
  char times = 0;
  std::istringstream(message.substr(message.rfind(kLead) + kLead.size())) >> grid.width >> times >>
      grid.height;
  return grid;
}

// A process has one of these at a time.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view bytes) { std::ofstream(path_, std::ios::binary) << bytes; }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile(ScratchFile&&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ScratchFile& operator=(ScratchFile&&) = delete;
  ~ScratchFile() { std::filesystem::remove(path_); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_ = testing::TempDir() + std::to_string(getpid()) + " données.mtx";
};

}  // namespace wafersim::spmv

// The finished points in a sweep's folder, from which a later sweep resumes. Each is filed under
// the digest of its inputs, so a point whose inputs changed is simply not found.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "study/runner/digest.hpp"
#include "study/runner/point.hpp"

namespace wafersim {

class PointStore {
 public:
  // Throws OutputError if the folder cannot be written, or has a format that this version does not
  // know. `points` must outlive the store.
  PointStore(const std::filesystem::path& folder, std::span<const StudyPoint> points);

  // The constructor's check of a folder that exists, with nothing written.
  static void check_format(const std::filesystem::path& folder);

  [[nodiscard]] std::optional<PointResult> find(std::size_t index) const;

  // Keeps a result that has a verdict, unless the point's inputs changed while it ran. Throws
  // OutputError.
  void keep(std::size_t index, const PointResult& result);

 private:
  [[nodiscard]] std::filesystem::path file_of(std::size_t index) const;
  void remove_drafts() const;

  std::filesystem::path folder_;
  std::span<const StudyPoint> points_;
  InputDigests inputs_;
  std::vector<std::optional<std::string>> digests_;
};

}  // namespace wafersim

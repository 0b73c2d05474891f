#include "study/sweep/store.hpp"

#include <fmt/core.h>

#include <set>
#include <string_view>

#include "study/output.hpp"

namespace wafersim {
namespace {

constexpr int kFolderFormat = 1;
constexpr std::string_view kManifestStart = R"({"wafersim": "sweep", "format": )";

std::string manifest_text() { return fmt::format("{}{}}}\n", kManifestStart, kFolderFormat); }

// Throws OutputError unless the folder has no manifest, or one of this format.
OutputFile manifest_in(const std::filesystem::path& folder) {
  OutputFile manifest(folder / "sweep.json", kManifestStart);
  if (const std::string found = read_back(manifest.path());
      !found.empty() && found != manifest_text()) {
    throw OutputError(
        fmt::format("{} is from a wafersim with another folder format (this one has format {}); "
                    "choose another folder",
                    manifest.path().string(), kFolderFormat));
  }
  return manifest;
}

}  // namespace

void PointStore::check_format(const std::filesystem::path& folder) { manifest_in(folder); }

PointStore::PointStore(const std::filesystem::path& folder, std::span<const StudyPoint> points)
    : folder_(folder / "points"), points_(points) {
  if (const OutputFile manifest = manifest_in(folder); read_back(manifest.path()).empty()) {
    manifest.write(manifest_text());
  }
  digests_.reserve(points.size());
  for (const StudyPoint& point : points) {
    digests_.push_back(inputs_.of(point));
  }
  remove_drafts();
}

// A sweep that is killed while it writes a point leaves that point's draft behind.
void PointStore::remove_drafts() const {
  const std::set<std::optional<std::string>> ours(digests_.begin(), digests_.end());
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    const std::string name = entry.path().filename();
    if (name.ends_with(kDraftSuffix) && ours.contains(name.substr(0, name.find('.')))) {
      std::filesystem::remove(entry, ignored);
    }
  }
}

std::filesystem::path PointStore::file_of(std::size_t index) const {
  return folder_ / (*digests_[index] + ".json");
}

std::optional<PointResult> PointStore::find(std::size_t index) const {
  return digests_[index] ? read_point_result(read_back(file_of(index))) : std::nullopt;
}

void PointStore::keep(std::size_t index, const PointResult& result) {
  if (has_verdict(result.ending) && digests_[index] &&
      digests_[index] == inputs_.of(points_[index])) {
    // The name shows that the file is ours, even if it has been damaged.
    OutputFile(file_of(index), [](std::string_view) { return true; }).write(result.json);
  }
}

}  // namespace wafersim

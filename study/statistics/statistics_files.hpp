// A run's statistics as CSV: pes.csv, links.csv, channels.csv and buffers.csv.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "kernels/simulate.hpp"
#include "study/output.hpp"

namespace wafersim {

class StatisticsFiles {
 public:
  // Throws OutputError if any of the files could not be written in `folder`.
  explicit StatisticsFiles(const std::filesystem::path& folder);

  // A run that failed before its first cycle gives files with a header alone.
  void write(const RunResult& result) const;

 private:
  std::vector<OutputFile> files_;
};

// 0 if there is no whole.
constexpr double percent_of(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}
constexpr double percent_of(Cycles part, Cycles whole) {
  return percent_of(part.count(), whole.count());
}

constexpr std::string_view side_of(const BufferUse& buffer) {
  return buffer.kind == CommandKind::kH2d ? "west" : "east";
}

}  // namespace wafersim

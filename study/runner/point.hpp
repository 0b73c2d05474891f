// One run among the many of a study, and what became of it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/setting.hpp"

namespace wafersim {

class StudyPoint {
 public:
  // `scenario` comes from read_yaml_file() or read_yaml(), and each override is a KEY=VALUE.
  StudyPoint(Setting scenario, const std::vector<std::string>& overrides);
  // The layers of a scenario, the file first.
  explicit StudyPoint(std::vector<Setting> layers);

  // This point with more settings on top, each named by its dotted key. The rest is shared.
  [[nodiscard]] StudyPoint with(const std::vector<Setting>& settings) const;

  // What the constructor of Scenario takes.
  [[nodiscard]] std::vector<Setting> layers() const;

 private:
  std::shared_ptr<const std::vector<Setting>> base_;
  std::vector<Setting> top_;
};

enum class Ending : std::uint8_t {
  // The simulation gave its own verdict, which the same inputs would give again.
  kOk,
  kFailed,
  kDeadlock,
  kLimit,
  // It gave none.
  kRefused,
  kCrashed,
  kTimeout,
  kOutOfMemory,
  kLost,
  kInterrupted,
};

constexpr bool has_verdict(Ending ending) { return ending <= Ending::kLimit; }
std::string_view name_of(Ending ending);

struct PointResult {
  Ending ending = Ending::kInterrupted;
  // What `run --json` prints. Without a verdict it also has a `cause`, and its figures are null.
  std::string json;
};

// Empty unless `json` is a result.
std::optional<PointResult> read_point_result(std::string json);

PointResult without_verdict(const StudyPoint& point, Ending cause, const std::string& message);

// The results as one JSON list.
std::string results_json(std::span<const PointResult> results);
bool is_results_json(std::string_view text);

}  // namespace wafersim

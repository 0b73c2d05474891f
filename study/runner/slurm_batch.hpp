// The folder through which points go to the tasks of a Slurm job array and results come back. It
// holds the scenarios as they were read, so editing a file while the job is queued changes nothing.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "study/runner/runner.hpp"

namespace wafersim {

// The hidden command that a task runs, with the folder and the task's number as arguments.
inline constexpr std::string_view kSlurmTaskCommand = "slurm-task";

class SlurmBatch {
 public:
  // Makes a folder of its own in `parent`, and removes it at the end. Throws OutputError.
  explicit SlurmBatch(const std::filesystem::path& parent);
  SlurmBatch(const SlurmBatch&) = delete;
  SlurmBatch& operator=(const SlurmBatch&) = delete;
  ~SlurmBatch();

  // The folders in `parent` that a sweep on this computer was killed before it could remove.
  static std::vector<std::filesystem::path> abandoned_in(const std::filesystem::path& parent);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  // Gives `task` the points with these indices, to run in turn. Throws OutputError.
  void assign(std::size_t task, std::span<const StudyPoint> points,
              const std::vector<std::size_t>& indices, const RunnerLimits& limits) const;

  // The results that have come since the last call, each with the index of its point.
  [[nodiscard]] std::vector<std::pair<std::size_t, PointResult>> take_results() const;

 private:
  std::filesystem::path folder_;
  // A descriptor that holds a lock for as long as this process lives.
  int lock_ = -1;
};

// The task's side. Throws InputError or OutputError.
void run_slurm_task(const std::filesystem::path& folder, std::size_t task);

}  // namespace wafersim

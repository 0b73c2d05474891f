#include "study/runner/slurm_batch.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <system_error>
#include <thread>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "study/output.hpp"
#include "study/runner/digest.hpp"
#include "study/runner/interrupt.hpp"

namespace wafersim {
namespace {

using Packed = nlohmann::ordered_json;

constexpr std::string_view kBatchPrefix = "wafersim-slurm-";

Packed pack_settings(const std::vector<Setting>& settings) {
  Packed list = Packed::array();
  for (const Setting& setting : settings) {
    const Source& source = *setting.origin.source;
    list.push_back({{"kind", setting.kind},
                    {"name", setting.name},
                    {"text", setting.text},
                    {"children", pack_settings(setting.children)},
                    {"source", source.name},
                    {"folder", source.folder.string()},
                    {"has_lines", source.has_lines},
                    {"line", setting.origin.line}});
  }
  return list;
}

std::vector<Setting> unpack_settings(const Packed& list) {
  std::vector<Setting> settings;
  for (const Packed& item : list) {
    const Source source{.name = item.at("source"),
                        .folder = item.at("folder").get<std::string>(),
                        .has_lines = item.at("has_lines")};
    settings.push_back(
        {.kind = item.at("kind"),
         .name = item.at("name"),
         .text = item.at("text"),
         .children = unpack_settings(item.at("children")),
         .origin = {.source = std::make_shared<const Source>(source), .line = item.at("line")}});
  }
  return settings;
}

std::filesystem::path task_file(const std::filesystem::path& folder, std::size_t task) {
  return folder / fmt::format("{}.task", task);
}

// Some cluster file systems do not show a lock to other computers, so its name says whose it is.
std::filesystem::path lock_file(const std::filesystem::path& folder) {
  utsname computer{};
  ::uname(&computer);
  return folder / fmt::format("{}.lock", std::string_view{computer.nodename});
}

bool try_lock(int descriptor) { return ::flock(descriptor, LOCK_EX | LOCK_NB) == 0; }

void write_in_batch(const std::filesystem::path& path, std::string_view contents) {
  OutputFile(path, [](std::string_view) { return true; }).write(contents);
}

}  // namespace

SlurmBatch::SlurmBatch(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent / fmt::format("{}XXXXXX", kBatchPrefix));
  if (::mkdtemp(name.data()) == nullptr) {
    throw OutputError(fmt::format("cannot write to {}: {}", parent.string(),
                                  std::generic_category().message(errno)));
  }
  folder_ = name;

  // The file gets its name only once it is locked. A folder without one never counts as abandoned.
  const std::filesystem::path draft = folder_ / kDraftSuffix;
  lock_ = ::open(draft.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (std::error_code ignored; try_lock(lock_)) {
    std::filesystem::rename(draft, lock_file(folder_), ignored);
  }
}

SlurmBatch::~SlurmBatch() {
  // On NFS, a folder cannot be removed while a file in it is open.
  ::close(lock_);
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::vector<std::filesystem::path> SlurmBatch::abandoned_in(const std::filesystem::path& parent) {
  std::vector<std::filesystem::path> folders;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(parent, ignored)) {
    if (entry.path().filename().string().starts_with(kBatchPrefix)) {
      const int lock = ::open(lock_file(entry).c_str(), O_RDWR | O_CLOEXEC);
      if (try_lock(lock)) {
        folders.push_back(entry);
      }
      ::close(lock);
    }
  }
  return folders;
}

void SlurmBatch::assign(std::size_t task, std::span<const StudyPoint> points,
                        const std::vector<std::size_t>& indices, const RunnerLimits& limits) const {
  Packed work{{"program", program_digest()},
              {"working_folder", std::filesystem::current_path().string()},
              {"timeout", limits.timeout.value},
              {"indices", indices}};
  if (limits.memory) {
    work["memory"] = limits.memory->count();
  }
  for (const std::size_t index : indices) {
    work["points"].push_back(pack_settings(points[index].layers()));
  }
  // Unlike JSON text, CBOR carries a path that is not valid UTF-8.
  std::string bytes;
  Packed::to_cbor(work, bytes);
  write_in_batch(task_file(folder_, task), bytes);
}

std::vector<std::pair<std::size_t, PointResult>> SlurmBatch::take_results() const {
  std::vector<std::pair<std::size_t, PointResult>> results;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_ / "results", ignored)) {
    // A draft's name is not a number.
    const auto index = parse_integer(entry.path().filename().string());
    if (auto result = index ? read_point_result(read_back(entry)) : std::nullopt) {
      results.emplace_back(*index, *std::move(result));
      std::filesystem::remove(entry, ignored);
    }
  }
  return results;
}

void run_slurm_task(const std::filesystem::path& folder, std::size_t task) {
  const Packed work = Packed::from_cbor(read_back(task_file(folder, task)), true, false);
  if (!work.contains("program")) {
    throw InputError(fmt::format("{} cannot be read on this node", folder.string()));
  }
  if (work.at("program").get<std::string>() != program_digest()) {
    throw InputError("the program was replaced after the sweep began");
  }
  std::filesystem::current_path(work.at("working_folder").get<std::string>());

  RunnerLimits limits{.jobs = 1, .timeout = {work.at("timeout").get<double>()}, .memory = {}};
  if (work.contains("memory")) {
    limits.memory = Bytes{work.at("memory").get<std::int64_t>()};
  }
  std::vector<StudyPoint> points;
  for (const Packed& layers : work.at("points")) {
    points.emplace_back(unpack_settings(layers));
  }
  const auto hand_back = [&](std::size_t place, const PointResult& result) {
    // When the cluster ends a job, the point's process may get the signal just before this one.
    if (result.ending == Ending::kCrashed) {
      std::this_thread::sleep_for(std::chrono::seconds{1});
      end_if_interrupted();
    }
    // Once the sweep has gone, its folder must not come back.
    if (std::filesystem::exists(task_file(folder, task))) {
      write_in_batch(folder / "results" / work.at("indices").at(place).dump(), result.json);
    }
  };
  run_points(points, limits, {.on_result = hand_back, .on_tick = {}});
}

}  // namespace wafersim

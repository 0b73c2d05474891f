#include "study/runner/slurm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <chrono>
#include <numeric>
#include <sstream>
#include <thread>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "study/output.hpp"
#include "study/runner/digest.hpp"
#include "study/runner/interrupt.hpp"
#include "study/runner/slurm_batch.hpp"
#include "study/runner/subprocess.hpp"

namespace wafersim {
namespace {

// Paths reach the script as arguments, so the shell never reads them as code.
constexpr std::string_view kTaskScript = "#!/bin/sh\nexec \"$@\" \"$SLURM_ARRAY_TASK_ID\"\n";

std::string ask_slurm(const std::vector<std::string>& command) {
  const ProgramOutput answer = run_program(command);
  if (!answer.succeeded) {
    throw InputError(fmt::format("--slurm: {}", trim(answer.text)));
  }
  return answer.text;
}

std::size_t most_array_tasks() {
  // More at once would meet the limits that sites put on queued jobs.
  std::size_t most = 1000;
  std::string config = ask_slurm({"scontrol", "show", "config"});
  std::ranges::replace_if(config, [](char letter) { return letter == '=' || letter == ','; }, ' ');
  std::istringstream words(config);
  for (std::string word; words >> word;) {
    if (std::size_t limit = 0;
        (word == "MaxArraySize" || word == "max_array_tasks") && words >> limit) {
      most = std::min(most, limit);
    }
  }
  if (most == 0) {
    throw InputError("--slurm: this cluster allows no job arrays (its MaxArraySize is 0)");
  }
  return most;
}

std::string last_line(std::string_view text) {
  text = trim(text);
  return std::string(text.substr(text.rfind('\n') + 1));
}

// Slurm expands each % in a log's path, and has no way to write a backslash in one.
std::string log_pattern(const std::string& folder) {
  const std::string pattern = boost::replace_all_copy(folder, "%", "%%");
  return folder.find('\\') == std::string::npos ? pattern + "/%a.log" : "/dev/null";
}

bool cancel_array(const std::string& name) {
  return run_program({"scancel", "--name=" + name}).succeeded;
}

// Nobody gathers what such an array brings, and its tasks would queue ahead of the new ones.
void cancel_abandoned_arrays(const std::filesystem::path& shared_folder) {
  for (const std::filesystem::path& folder : SlurmBatch::abandoned_in(shared_folder)) {
    if (std::error_code ignored; cancel_array(folder.filename())) {
      std::filesystem::remove_all(folder, ignored);
    }
  }
}

// A submitted array. It is cancelled unless it is seen to end.
class JobArray {
 public:
  JobArray(const SlurmBatch& batch, std::size_t tasks, std::optional<int> at_once)
      : name_(batch.folder().filename()) {
    const std::filesystem::path script = batch.folder() / "task.sh";
    OutputFile(script, [](std::string_view text) {
      return text == kTaskScript;
    }).write(kTaskScript);
    ask_slurm(
        {"sbatch", "--job-name=" + name_, "--ntasks=1", "--no-requeue",
         fmt::format("--array=0-{}{}", tasks - 1, at_once ? fmt::format("%{}", *at_once) : ""),
         "--output=" + log_pattern(batch.folder()), script,
         std::filesystem::read_symlink(kThisProgram), std::string(kSlurmTaskCommand),
         batch.folder()});
  }
  JobArray(const JobArray&) = delete;
  JobArray& operator=(const JobArray&) = delete;
  ~JobArray() {
    try {
      if (!ended_) {
        cancel_array(name_);
      }
    } catch (const std::exception&) {
      // With their folder gone, the tasks end by themselves.
      return;
    }
  }

  // Asks less and less often, to spare the controller.
  bool has_ended() {
    constexpr int kMostFailures = 10;
    const auto now = std::chrono::steady_clock::now();
    if (now >= next_question_) {
      next_question_ =
          now + std::min<std::chrono::steady_clock::duration>(
                    std::chrono::seconds{1} + ((now - submitted_) / 10), std::chrono::seconds{30});
      const ProgramOutput queue =
          run_program({"squeue", "--noheader", "--all", "--format=%j", "--name=" + name_});
      failures_ = queue.succeeded ? 0 : failures_ + 1;
      if (failures_ == kMostFailures) {
        throw InputError(fmt::format("--slurm: {}", trim(queue.text)));
      }
      ended_ = queue.succeeded && queue.text.find(name_) == std::string::npos;
    }
    return ended_;
  }

 private:
  std::string name_;
  std::chrono::steady_clock::time_point submitted_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point next_question_ = submitted_;
  int failures_ = 0;
  bool ended_ = false;
};

void gather_results(const SlurmBatch& batch, JobArray& array, ResultList& results) {
  for (bool last_look = false; !last_look;) {
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
    last_look = interrupted() || array.has_ended();
    for (auto& [index, result] : batch.take_results()) {
      results.record(index, std::move(result));
    }
    results.tick();
  }
}

}  // namespace

std::vector<PointResult> run_points_on_slurm(std::span<const StudyPoint> points,
                                             const RunnerLimits& limits,
                                             const RunnerObserver& observer,
                                             const std::filesystem::path& shared_folder) {
  const InterruptGuard guard;
  cancel_abandoned_arrays(shared_folder);
  ResultList results(points, observer);
  std::vector<std::size_t> missing(points.size());
  std::iota(missing.begin(), missing.end(), 0);

  // What killed tasks leave undone is submitted again, until a second try brings nothing new.
  for (bool first_try = true; !missing.empty() && !interrupted(); first_try = false) {
    const std::size_t tasks = std::min(missing.size(), most_array_tasks());
    std::vector<std::vector<std::size_t>> shares(tasks);
    for (std::size_t place = 0; place < missing.size(); ++place) {
      shares[place % tasks].push_back(missing[place]);
    }
    const SlurmBatch batch(shared_folder);
    for (std::size_t task = 0; task < tasks; ++task) {
      batch.assign(task, points, shares[task], limits);
    }
    JobArray array(batch, tasks, limits.jobs);
    gather_results(batch, array, results);

    const bool progressed =
        std::erase_if(missing, [&](std::size_t index) { return results.has(index); }) > 0;
    if (!first_try && !progressed && !interrupted()) {
      for (std::size_t place = 0; place < missing.size(); ++place) {
        const std::string said =
            last_line(read_back(batch.folder() / fmt::format("{}.log", place % tasks)));
        results.give_up(missing[place], Ending::kLost,
                        "its Slurm job ended twice without a result" +
                            (said.empty() ? "" : ", saying: " + said));
      }
      missing.clear();
    }
    // The point that a task died on may kill the next one too, so the others go before it.
    std::ranges::reverse(missing);
  }
  return results.take();
}

}  // namespace wafersim

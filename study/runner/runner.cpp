#include "study/runner/runner.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <list>
#include <system_error>
#include <utility>

#include "base/quantity.hpp"
#include "study/runner/child.hpp"
#include "study/runner/interrupt.hpp"
#include "study/runner/resources.hpp"

namespace wafersim {
namespace {

// Nothing says beforehand how much memory a point needs. So the pool watches its processes, expects
// the next to be like them, and takes back the youngest when that turns out wrong.
class ProcessPool {
 public:
  ProcessPool(std::span<const StudyPoint> points, const RunnerLimits& limits, ResultList& results)
      : points_(points),
        results_(results),
        jobs_(static_cast<std::size_t>(std::max(1, limits.jobs.value_or(usable_cores())))),
        timeout_(limits.timeout),
        budget_(limits.memory.value_or(Bytes{usable_memory().count() / 10 * 9})) {
    for (std::size_t index = 0; index < points.size(); ++index) {
      waiting_.push_back(index);
    }
  }

  void run() {
    while (!interrupted() && !(waiting_.empty() && running_.empty())) {
      start_what_fits();
      collect_output();
      stop_overdue();
      keep_within_memory();
      results_.tick();
    }
  }

 private:
  using WallClock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kWatchInterval{25};

  struct Running {
    Running(std::size_t place, const StudyPoint& point)
        : index(place), process([&]() -> int { simulate_in_child(point); }) {}

    std::size_t index;
    Subprocess process;
    Seconds age;
    Bytes resident;
  };

  [[nodiscard]] bool has_room() const {
    Bytes expected = last_peak_;
    for (const Running& job : running_) {
      expected = std::max(expected, job.resident);
    }
    return running_.size() < jobs_ && !crowded_ && expected * (std::ssize(running_) + 1) <= budget_;
  }

  void start_what_fits() {
    while (!waiting_.empty() && (running_.empty() || has_room())) {
      try {
        running_.emplace_back(waiting_.front(), points_[waiting_.front()]);
      } catch (const std::system_error& error) {
        if (!running_.empty()) {
          jobs_ = running_.size();
          return;
        }
        results_.give_up(waiting_.front(), Ending::kCrashed, error.what());
      }
      waiting_.pop_front();
    }
  }

  void collect_output() {
    std::vector<pollfd> pipes;
    pipes.reserve(running_.size());
    for (const Running& job : running_) {
      pipes.push_back({.fd = job.process.descriptor(), .events = POLLIN, .revents = 0});
    }
    ::poll(pipes.data(), pipes.size(), kWatchInterval.count());
    auto job = running_.begin();
    for (const pollfd& pipe : pipes) {
      if (pipe.revents == 0 || job->process.collect()) {
        ++job;
        continue;
      }
      PointResult result = result_of_child(points_[job->index], job->process);
      // Ctrl-C reaches the children too, and that is no crash of theirs.
      if (has_verdict(result.ending) || !interrupted()) {
        results_.record(job->index, std::move(result));
      }
      last_peak_ = job->process.peak_memory();
      job = remove(job);
    }
  }

  void stop_overdue() {
    // A long gap means that the whole sweep was suspended, which is not the points' doing.
    const auto before = std::exchange(last_watch_, WallClock::now());
    const double gap = std::min(1.0, std::chrono::duration<double>(last_watch_ - before).count());
    for (auto job = running_.begin(); job != running_.end();) {
      job->age.value += gap;
      if (timeout_.value > 0 && job->age > timeout_) {
        results_.give_up(job->index, Ending::kTimeout,
                         fmt::format("it was stopped after {} of wall time (see --timeout)",
                                     format_quantity(timeout_)));
        job = remove(job);
      } else {
        ++job;
      }
    }
  }

  void keep_within_memory() {
    Bytes total;
    for (Running& job : running_) {
      job.resident = resident_memory(job.process.id());
      total += job.resident;
    }
    while (total > budget_ && running_.size() > 1) {
      total -= running_.back().resident;
      waiting_.push_front(running_.back().index);
      running_.pop_back();
      crowded_ = true;
    }
    if (total > budget_) {
      results_.give_up(running_.front().index, Ending::kOutOfMemory,
                       "it needs more memory than there is for the whole study (see --memory)");
      last_peak_ = total;
      remove(running_.begin());
    }
  }

  std::list<Running>::iterator remove(std::list<Running>::iterator job) {
    crowded_ = false;
    return running_.erase(job);
  }

  std::span<const StudyPoint> points_;
  ResultList& results_;
  std::size_t jobs_;
  Seconds timeout_;
  Bytes budget_;
  std::deque<std::size_t> waiting_;
  // The oldest first.
  std::list<Running> running_;
  Bytes last_peak_;
  // A point was taken back, and none has ended since.
  bool crowded_ = false;
  WallClock::time_point last_watch_ = WallClock::now();
};

}  // namespace

std::vector<PointResult> run_points(std::span<const StudyPoint> points, const RunnerLimits& limits,
                                    const RunnerObserver& observer) {
  const InterruptGuard guard;
  ResultList results(points, observer);
  ProcessPool(points, limits, results).run();
  return results.take();
}

}  // namespace wafersim

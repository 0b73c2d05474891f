#include "kernels/custom/queues.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace wafersim::custom {
namespace {

// The ids from `first` on, the deepest queue first.
std::vector<QueueId> by_depth(const std::vector<int>& depths, int first) {
  std::vector<QueueId> ids;
  for (int id = first; id < std::ssize(depths); ++id) {
    ids.push_back(static_cast<QueueId>(id));
  }
  std::ranges::sort(ids, {}, [&](QueueId id) { return std::pair{-depths[number(id)], id}; });
  return ids;
}

// An end keeps one queue throughout, since words could overtake each other in two.
class QueueChooser {
 public:
  QueueChooser(Plan& plan, const RegionProgram& program, const Circumstances& pe,
               const Config& config)
      : plan_(plan), program_(program), pe_(pe), config_(config), uses_(program.ends.size()) {
    plan.queues.resize(program.ends.size());
    find_uses();
  }

  void choose() {
    for (const std::size_t end : ends(false)) {
      choose_output(end);
    }
    for (const std::size_t end : ends(true)) {
      choose_input(end);
    }
    for (Step& step : plan_.steps) {
      choose_threads(step);
    }
  }

 private:
  // The steps that use an end, and the stretch of the program in which its words may be on the way.
  struct Use {
    std::vector<std::size_t> steps;
    std::size_t first = 0;
    std::size_t last = 0;
  };

  void find_uses() {
    const std::vector<Step>& steps = plan_.steps;
    // The outermost loop around a step, or else the step alone.
    std::size_t first = 0;
    std::size_t last = 0;
    for (std::size_t at = 0; at < steps.size(); ++at) {
      if (at == 0 || at > last) {
        first = last = at;
        while (steps[at].kind == Step::Kind::kLoopStart &&
               (steps[last].kind != Step::Kind::kLoopEnd || steps[last].start != at)) {
          ++last;
        }
      }
      for (const Transfer& transfer : steps[at].transfers) {
        note_use(transfer.in, at, first, last);
        note_use(transfer.out, at, first, last);
      }
    }
  }

  void note_use(std::optional<std::size_t> end, std::size_t at, std::size_t first,
                std::size_t last) {
    if (!end) {
      return;
    }
    Use& use = uses_[*end];
    if (use.steps.empty()) {
      // The host may stream before the launch.
      use.first = pe_.launched_again || program_.ends[*end].flow == FlowId::kHost ? 0 : first;
    }
    use.steps.push_back(at);
    use.last = pe_.launched_again ? plan_.steps.size() : last;
  }

  [[nodiscard]] std::vector<std::size_t> ends(bool receives) const {
    std::vector<std::size_t> found;
    for (std::size_t end = 0; end < uses_.size(); ++end) {
      if (program_.ends[end].receives == receives && !uses_[end].steps.empty()) {
        found.push_back(end);
      }
    }
    std::ranges::sort(found, {}, [&](std::size_t end) { return std::pair{uses_[end].first, end}; });
    return found;
  }

  // The queue whose id a transfer's microthread has, on a chip with no free choice.
  [[nodiscard]] std::optional<QueueId> leading_queue(const Transfer& transfer) const {
    return plan_.queues[transfer.out ? *transfer.out : *transfer.in];
  }

  // Whether a transfer that runs together with one of `end`'s is led by a queue with this id.
  [[nodiscard]] bool meets(std::size_t end, QueueId id) const {
    return std::ranges::any_of(uses_[end].steps, [&](std::size_t at) {
      return std::ranges::any_of(plan_.steps[at].transfers,
                                 [&](const Transfer& other) { return leading_queue(other) == id; });
    });
  }

  void choose_output(std::size_t end) {
    // Where a queue must drain before it changes color, a program cannot tell when it has.
    const bool shareable = config_.pe.data_tasks == DataTaskBinding::kColor;
    const std::vector<QueueId> ids = by_depth(config_.pe.output_queues, 1);
    auto found =
        std::ranges::find_if(ids, [&](QueueId id) { return (outputs_ & bit(number(id))) == 0; });
    if (found == ids.end() && shareable) {
      found = std::ranges::find_if(ids, [&](QueueId id) { return !meets(end, id); });
    }
    if (found == ids.end()) {
      throw shortage(end, fmt::format("output queue: it can send on {} flows {} (pe.output_queues)",
                                      ids.size(), shareable ? "at once" : "in all"));
    }
    plan_.queues[end] = *found;
    outputs_ |= bit(number(*found));
  }

  void choose_input(std::size_t end) {
    std::vector<QueueId> ids = by_depth(config_.pe.input_queues, config_.memcpy.input_queues);
    const std::size_t all = ids.size();
    std::erase_if(ids, [&](QueueId id) { return held_until_[number(id)] >= uses_[end].first; });
    if (ids.empty()) {
      throw shortage(end, fmt::format("input queue: it has {} (pe.input_queues), and a flow holds "
                                      "one from its first receive to its last, across repeats and "
                                      "launches",
                                      all));
    }
    const QueueId id = std::ranges::min(ids, {}, [&](QueueId each) {
      return std::pair{!config_.pe.free_microthreads && meets(end, each),
                       held_until_[number(each)].has_value()};
    });
    if (!std::exchange(held_until_[number(id)], uses_[end].last)) {
      plan_.first_inputs.push_back(end);
    }
    plan_.queues[end] = id;
  }

  // Of the transfers that find no microthread, one can have the main thread.
  void choose_threads(Step& step) const {
    Bits taken = bit(0);
    for (Transfer& transfer : step.transfers) {
      const unsigned thread = config_.pe.free_microthreads
                                  ? static_cast<unsigned>(std::countr_one(taken))
                                  : number(*leading_queue(transfer));
      transfer.on_main = transfer.on_main || thread >= kMicrothreads || (taken & bit(thread)) != 0;
      if (!transfer.on_main) {
        transfer.microthread = static_cast<MicrothreadId>(thread);
        taken |= bit(thread);
      }
    }
    if (std::ranges::count(step.transfers, true, &Transfer::on_main) > 1) {
      throw step.place.error(fmt::format(
          "has {} transfers at once on PE ({}, {}), but finds threads for {}: there are {} "
          "microthreads, and one main thread for `sync`; split it in two",
          step.transfers.size(), pe_.at.x, pe_.at.y, std::popcount(taken), kMicrothreads - 1));
    }
  }

  [[nodiscard]] InputError shortage(std::size_t end, const std::string& what) const {
    return program_.ends[end].place.error(fmt::format(
        "is one flow too many for PE ({}, {}), which has no free {}; use fewer flows there",
        pe_.at.x, pe_.at.y, what));
  }

  Plan& plan_;
  const RegionProgram& program_;
  const Circumstances& pe_;
  const Config& config_;
  std::vector<Use> uses_;
  Bits outputs_ = 0;
  // By input queue: the last step of the end that has it.
  std::array<std::optional<std::size_t>, kMicrothreads> held_until_{};
};

}  // namespace

void assign_queues(Plan& plan, const RegionProgram& program, const Circumstances& pe,
                   const Config& config) {
  QueueChooser(plan, program, pe, config).choose();
}

}  // namespace wafersim::custom

#include <algorithm>

#include "base/suggest.hpp"
#include "kernels/custom/read.hpp"
#include "kernels/custom/repeats.hpp"

namespace wafersim::custom {
namespace {

constexpr std::int64_t kMostProgramSteps = 100'000'000;
constexpr Cycles kLongestCompute{10'000'000'000};
constexpr Cycles kLongestWordWork{100'000};
constexpr std::string_view kStepExample = "send: {flow: next, words: 64}";
constexpr std::string_view kStepsExample = "[{send: {flow: next, words: 64}}]";

enum class Unblock : std::uint8_t { kAuto, kStart, kEnd, kNever };

Compute read_compute(const Node& node) {
  constexpr std::string_view kExample = "{op: fmacs, length: 64} or {cycles: 100}";
  node.allow({"op", "length", "cycles"}, kExample);
  if (const auto cycles = node.find("cycles")) {
    if (node.entries(kExample).size() > 1) {
      throw node.place().error(fmt::format("takes one of two forms: {}", kExample));
    }
    return {.cycles = cycles->cycles(kLongestCompute)};
  }
  std::vector<std::pair<std::string, Op>> ops;
  for (unsigned op = 0; op <= number(Op::kXp162fs); ++op) {
    ops.emplace_back(info_of(static_cast<Op>(op)).name, static_cast<Op>(op));
  }
  return {
      .op = node.need("op", kExample).choice(ops),
      .length = static_cast<std::int32_t>(node.need("length", kExample).integer(1, kMostWords))};
}

class ProgramReader {
 public:
  explicit ProgramReader(const std::vector<Flow>& flows) : flows_(flows) {}

  RegionProgram read(const Node& node, Size size) {
    constexpr std::string_view kExample = "{at: {x: 0}, steps: [...]}";
    node.allow({"at", "steps", "unblock"}, kExample);
    program_.place = node.place();
    program_.at = read_region(node.find("at"), size);
    if (const auto when = node.find("unblock")) {
      unblock_ = when->choice<Unblock>({{"auto", Unblock::kAuto},
                                        {"start", Unblock::kStart},
                                        {"end", Unblock::kEnd},
                                        {"never", Unblock::kNever}});
    }
    if (unblock_ == Unblock::kStart) {
      program_.steps.push_back({.kind = Step::Kind::kUnblock});
    }
    read_steps(node.need("steps", kExample));
    program_.unblocks_at_end = unblock_ != Unblock::kNever;
    return std::move(program_);
  }

 private:
  void read_steps(const Node& list) {
    for (const Node& item : list.items(kStepsExample)) {
      // An alias of a list of steps is spliced in.
      if (item.is(Setting::Kind::kList)) {
        read_steps(item);
        continue;
      }
      const Node step = item.step({"send", "recv", "stream", "compute", "together", "repeat",
                                   "unblock", "mark", "timestamp"},
                                  kStepExample);
      repeats_.count(step);
      if (step.name() == "repeat") {
        read_loop(step);
      } else if (step.name() == "unblock" || step.name() == "mark" || step.name() == "timestamp") {
        read_bare(step);
      } else {
        read_work(step);
      }
    }
  }

  void read_loop(const Node& node) {
    Step loop{
        .kind = Step::Kind::kLoopStart, .depth = repeats_.depth(), .start = program_.steps.size()};
    repeats_.read(node, [&](std::int32_t times, const Node& body) {
      loop.times = times;
      program_.steps.push_back(loop);
      read_steps(body);
      loop.kind = Step::Kind::kLoopEnd;
      program_.steps.push_back(loop);
    });
  }

  void read_bare(const Node& node) {
    if (!node.is(Setting::Kind::kNull)) {
      throw node.refusal(fmt::format("takes no arguments; write `- {}`", node.name()));
    }
    const bool unblocks = node.name() == "unblock";
    if (unblocks && unblock_ != Unblock::kAuto) {
      throw node.place().error("contradicts the program's own `unblock` key; keep one");
    }
    const Step::Kind reading = node.name() == "mark" ? Step::Kind::kMark : Step::Kind::kTimestamp;
    program_.steps.push_back({.kind = unblocks ? Step::Kind::kUnblock : reading});
  }

  void read_work(const Node& node) {
    Step work{.place = node.place()};
    uses_host_ = false;
    if (node.name() == "together") {
      for (const Node& item : node.items(kStepsExample)) {
        add_to(work, item.step({"send", "recv", "stream", "compute"}, kStepExample));
      }
    } else {
      add_to(work, node);
    }
    // A stream's copy is a later command, which a blocked PE would never take.
    if (uses_host_ && unblock_ == Unblock::kAuto) {
      program_.steps.push_back({.kind = Step::Kind::kUnblock});
    }
    program_.steps.push_back(std::move(work));
  }

  void add_to(Step& work, const Node& node) {
    if (node.name() == "compute") {
      work.computes.push_back(read_compute(node));
      return;
    }
    const Transfer transfer = read_transfer(node);
    for (const Transfer& other : work.transfers) {
      if ((transfer.in && transfer.in == other.in) || (transfer.out && transfer.out == other.out)) {
        throw node.place().error(fmt::format(
            "uses a flow in the same direction as line {}, at the same time; put them one after "
            "the other, or use two flows",
            other.origin.line));
      }
    }
    work.transfers.push_back(transfer);
  }

  Transfer read_transfer(const Node& node) {
    const bool streams = node.name() == "stream";
    const std::string_view example =
        streams ? "{from: next, to: next, words: 64}" : "{flow: next, words: 64}";
    Transfer transfer{.origin = node.place().origin};
    if (streams) {
      node.allow({"from", "to", "words", "op", "cycles", "sync"}, example);
      transfer.in = end_for(node.need("from", example), true);
      transfer.out = end_for(node.need("to", example), false);
    } else {
      node.allow({"flow", "words", "sync"}, example);
      const bool receives = node.name() == "recv";
      (receives ? transfer.in : transfer.out) = end_for(node.need("flow", example), receives);
    }
    if (const auto op = node.find("op")) {
      transfer.op =
          op->choice<Op>({{"fadds", Op::kFadds}, {"fsubs", Op::kFsubs}, {"fmacs", Op::kFmacs}});
    }
    if (const auto cycles = node.find("cycles")) {
      transfer.work = cycles->cycles(kLongestWordWork);
    }
    transfer.words = static_cast<std::int32_t>(node.need("words", example).integer(1, kMostWords));
    transfer.on_main = node.flag("sync");
    return transfer;
  }

  [[nodiscard]] FlowId flow_named(const Node& node) const {
    if (node.text() == kHostFlow) {
      return FlowId::kHost;
    }
    if (const auto found = std::ranges::find(flows_, node.text(), &Flow::name);
        found != flows_.end()) {
      return static_cast<FlowId>(found - flows_.begin());
    }
    std::vector<std::string> names(flows_.size());
    std::ranges::transform(flows_, names.begin(), &Flow::name);
    names.emplace_back(kHostFlow);
    throw node.refusal("kernel.flows has no such flow; " + advice_on(node.text(), names));
  }

  std::size_t end_for(const Node& node, bool receives) {
    const FlowId flow = flow_named(node);
    uses_host_ = uses_host_ || flow == FlowId::kHost;
    if (const std::optional<std::size_t> end = program_.find_end(flow, receives)) {
      return *end;
    }
    program_.ends.push_back({.flow = flow, .receives = receives, .place = node.place()});
    return program_.ends.size() - 1;
  }

  const std::vector<Flow>& flows_;
  RegionProgram program_;
  Repeats repeats_{kMostProgramSteps};
  Unblock unblock_ = Unblock::kAuto;
  // Of the step being read.
  bool uses_host_ = false;
};

}  // namespace

std::vector<RegionProgram> read_programs(const Node& section, const std::vector<Flow>& flows,
                                         Size size) {
  std::vector<RegionProgram> programs;
  for (const Node& node : section.items("[{at: {x: 0}, steps: [...]}]")) {
    programs.push_back(ProgramReader(flows).read(node, size));
  }
  return programs;
}

}  // namespace wafersim::custom

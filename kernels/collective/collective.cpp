// Reduce, allreduce and broadcast of f32 vectors over a rectangle, with PE (0, 0) as the root. The
// vectors are in place from the start and every PE begins in cycle 0, so no host command is timed.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/errors.hpp"
#include "host/runtime.hpp"
#include "kernels/collective/estimate.hpp"
#include "kernels/collective/line_reduce.hpp"
#include "kernels/kernel.hpp"
#include "kernels/needs.hpp"
#include "kernels/rectangle.hpp"
#include "kernels/sync/broadcast.hpp"
#include "kernels/sync/stopwatch.hpp"

namespace wafersim::collective {
namespace {

class Collective final : public Kernel {
 public:
  void declare(Keys& keys) override {
    declare_rectangle(keys, size_);
    keys.choice("op", kind_,
                {{"reduce", Kind::kReduce},
                 {"allreduce", Kind::kAllreduce},
                 {"broadcast", Kind::kBroadcast}},
                "a sum for PE (0, 0), a sum for all, or PE (0, 0)'s vector for all");
    keys.choice("algorithm", choice_,
                {{"auto", Choice{}},
                 {"chain", {Algorithm::kChain}},
                 {"tree", {Algorithm::kTree}},
                 {"two_phase", {Algorithm::kTwoPhase}},
                 {"star", {Algorithm::kStar}}},
                "how each row, and then column 0, is reduced");
    keys.add("length", length_, "f32 words per PE").range(1, kEndless - 1);
    keys.add("group_size", group_size_, "PEs in each group of two_phase")
        .range(1, kLongestSide)
        .otherwise("the size expected to be fastest");
  }

  Size prepare(const Config& config) override {
    if (const std::int64_t most = config.pe.memory.count() / kWordBytes; length_ > most) {
      throw InputError("kernel.length",
                       fmt::format("is {}, but a PE has room for {} words (raise pe.memory to "
                                   "explore more)",
                                   length_, most));
    }
    Needs needs{.input_queue = broadcasts() ? kBroadcastInput : kColumn.input,
                .output_queue = kOutput,
                .local_task = kMainTask};
    if (reduces()) {
      Plan plan = choose_plan(config, size_, length_, choice_.algorithm, group_size_);
      // The result's scenario then says what `auto` picked.
      choice_.algorithm = plan.algorithm;
      needs.switches = row_.emplace(std::move(plan.row), kRow).switched_colors();
      std::ranges::copy(column_.emplace(std::move(plan.column), kColumn).switched_colors(),
                        std::back_inserter(needs.switches));
    }
    require(config, "collective", needs);
    return size_;
  }

  void layout(Wafer& wafer) override {
    Program& program = wafer.add_program();
    data_ = program.allocate<float>("data", length_);
    program.export_array("data", data_);
    program.bind_local_task(kMainTask, [this](Pe& pe) { return run(pe); });
    program.activate(kMainTask);
    // A PE serves this only once its main task has ended.
    program.export_function("f_join", [](Pe& pe) {
      pe.unblock_cmd_stream();
      return Task{};
    });

    expected_.assign(static_cast<std::size_t>(length_), 0);
    Random random(static_cast<std::uint64_t>(wafer.config().seed));
    for_each_coord(size_, [&](Coord at) {
      route(wafer, at);
      wafer.load(at, program);
      if (reduces() || at == kRoot) {
        contribute(wafer.pe(at).edit(data_), random.next());
      }
    });
  }

  void drive(Runtime& runtime, Metrics& metrics) override {
    runtime.load();
    runtime.run();
    runtime.launch("f_join");
    runtime.stop();

    metrics.push_back({"kernel_cycles", window_.length().count()});
    const SymbolId data = runtime.get_id("data");
    for_each_coord(broadcasts() ? size_ : Size{1, 1},
                   [&](Coord at) { check(at, runtime.read_symbol(at, data).data()); });
  }

  [[nodiscard]] Demand demand() const override {
    // As measured: the coroutines' frames, and a reduction's switches or a broadcast's leases.
    const Bytes bookkeeping{reduces() ? 1700 : 900};
    const Bytes vector = Bytes{kWordBytes} * length_;
    const Bytes sent = reduces() ? send_bytes(length_) : Bytes{};
    const std::int64_t colors = (reduces() ? 2 : 0) + (broadcasts() ? 1 : 0);
    return {.data = (bookkeeping + vector + sent) * size_.area(),
            .lanes = colors * size_.area(),
            .queues = colors * size_.area(),
            .operations = size_.area()};
  }

 private:
  enum class Kind : std::uint8_t { kReduce, kAllreduce, kBroadcast };
  // Empty for `auto`.
  struct Choice {
    std::optional<Algorithm> algorithm;
    bool operator==(const Choice&) const = default;
  };

  static constexpr Coord kRoot{0, 0};
  static constexpr TaskId kMainTask{8};
  // Each PE sends on one color only.
  static constexpr QueueId kOutput{2};
  static constexpr LineReduce::Resources kRow{
      Port::kWest, {Color{0}, Color{1}}, QueueId{2}, kOutput};
  static constexpr LineReduce::Resources kColumn{
      Port::kNorth, {Color{2}, Color{3}}, QueueId{3}, kOutput};
  static constexpr Color kBroadcastColor{4};
  static constexpr QueueId kBroadcastInput{4};

  [[nodiscard]] bool reduces() const { return kind_ != Kind::kBroadcast; }
  [[nodiscard]] bool broadcasts() const { return kind_ != Kind::kReduce && size_.area() > 1; }

  void route(Wafer& wafer, Coord at) const {
    if (reduces()) {
      row_->route(wafer, at, at.x);
    }
    if (reduces() && at.x == 0) {
      column_->route(wafer, at, at.y);
    }
    if (broadcasts()) {
      wafer.set_route(at, kBroadcastColor, broadcast_route(at, size_, kRoot));
    }
  }

  Task run(Pe& pe) {
    const Coord at = pe.at();
    window_.open(pe);
    if (reduces()) {
      co_await row_->run(pe, at.x, data_);
    }
    if (reduces() && at.x == 0) {
      co_await column_->run(pe, at.y, data_);
    }
    if (broadcasts() && at == kRoot) {
      co_await pe.run({Op::kFmovs, FabricOut{kBroadcastColor, kOutput, length_}, data_.dsd()});
    } else if (broadcasts()) {
      co_await pe.run(
          {Op::kFmovs, data_.dsd(), FabricIn{kBroadcastColor, kBroadcastInput, length_}});
    }
    window_.close(pe);
  }

  // Positive whole numbers, so small that f32 adds them exactly in any order. The check then needs
  // no tolerance, and one word lost or repeated fails it.
  void contribute(std::span<float> words, std::uint64_t seed) {
    constexpr std::int64_t kExactInF32 = 1 << 24;
    constexpr std::int64_t kLargest = 1 << 16;
    const auto room = std::clamp(kExactInF32 / size_.area(), std::int64_t{1}, kLargest);
    const Word mask = std::bit_floor(static_cast<Word>(room)) - 1;
    auto state = static_cast<Word>(seed);
    const auto step = static_cast<Word>(seed >> 32U);
    for (std::size_t i = 0; i < words.size(); ++i, state += step) {
      words[i] = static_cast<float>(static_cast<int>((state >> 16U) & mask) + 1);
      expected_[i] += words[i];
    }
  }

  void check(Coord at, const std::byte* memory) const {
    const auto wanted = std::as_bytes(std::span{expected_});
    if (std::memcmp(memory, wanted.data(), wanted.size()) == 0) {
      return;
    }
    const auto word =
        (std::mismatch(wanted.begin(), wanted.end(), memory).second - memory) / kWordBytes;
    throw Fault(fmt::format("word {} on PE ({}, {}) is {}, not {}", word, at.x, at.y,
                            to_float(load_element(memory + (word * kWordBytes), kWordBytes)),
                            expected_[static_cast<std::size_t>(word)]));
  }

  Size size_{16, 1};
  Kind kind_ = Kind::kReduce;
  Choice choice_;
  int length_ = 64;
  std::optional<int> group_size_;

  std::optional<LineReduce> row_;
  std::optional<LineReduce> column_;
  Array<float> data_;
  std::vector<float> expected_;
  Window window_;
};

const RegisterKernel<Collective> registration{
    "collective", "Reduce, allreduce or broadcast over a row or a rectangle"};

}  // namespace
}  // namespace wafersim::collective

// The vendor's bandwidth test: sync the clocks, tic, copy, toc. Every word copied is checked.
#include <fmt/core.h>

#include "base/errors.hpp"
#include "kernels/kernel.hpp"
#include "kernels/needs.hpp"
#include "kernels/rectangle.hpp"
#include "kernels/sync/barrier.hpp"
#include "kernels/sync/stopwatch.hpp"

namespace wafersim {
namespace {

class BandwidthTest final : public Kernel {
 public:
  void declare(Keys& keys) override {
    declare_rectangle(keys, size_);
    keys.add("pe_length", pe_length_, "32-bit words per PE").range(1, 1 << 28);
    keys.choice(
        "direction", direction_,
        {{"h2d", CommandKind::kH2d}, {"d2h", CommandKind::kD2h}, {"none", CommandKind::kLaunch}},
        "host to device, back, or an empty launch in place of each copy");
    keys.add("loop_count", loop_count_, "how often the copy is made").range(1, 100'000);
    keys.add("nonblock", nonblock_, "whether each call returns before its copy is done")
        .otherwise("true for h2d, false for d2h");
    keys.choice("order", order_, {{"col_major", Order::kColMajor}, {"row_major", Order::kRowMajor}},
                "the order of the host's array");
    keys.add("strips", strips_, "full-height slices of the rectangle, copied in turn")
        .range(1, kLongestSide);
  }

  Size prepare(const Config& config) override {
    // The timestamps and the barrier's token, with their padding.
    constexpr std::int64_t kOtherBytes = 44;
    if (const std::int64_t most = (config.pe.memory.count() - kOtherBytes) / kWordBytes;
        pe_length_ > most) {
      throw InputError("kernel.pe_length",
                       fmt::format("is {}, but a PE has room for {} words (raise pe.memory to "
                                   "explore more)",
                                   pe_length_, most));
    }
    if (strips_ > size_.width) {
      throw InputError("kernel.strips", fmt::format("is {}, but {} columns make 1 to {} strips",
                                                    strips_, size_.width, size_.width));
    }
    require(config, "bandwidth_test",
            {.input_queue = kBarrier.queues.back(),
             .output_queue = kBarrier.queues.back(),
             .local_task = kBarrier.tasks.front()});
    nonblock_ = nonblock_.value_or(direction_ != CommandKind::kD2h);
    return size_;
  }

  void layout(Wafer& wafer) override {
    Program& program = wafer.add_program();
    const auto data = program.allocate<Word>("A", pe_length_);
    program.export_array("A", data);
    stopwatch_.emplace(program);
    barrier_.emplace(wafer, program, kBarrier, [this](Pe& pe) -> Task {
      stopwatch_->take_reference(pe);
      return {};
    });
    program.export_function("f_sync", [this](Pe& pe) -> Task {
      barrier_->arrive(pe);
      return {};
    });
    program.export_function("f_empty", [](Pe& pe) -> Task {
      pe.unblock_cmd_stream();
      return {};
    });

    for_each_coord(size_, [&](Coord at) {
      wafer.load(at, program);
      if (direction_ == CommandKind::kD2h) {
        Word word = pattern(at, 0);
        for (Word& slot : wafer.pe(at).edit(data)) {
          slot = word++;
        }
      }
    });
  }

  void drive(Runtime& runtime, Metrics& metrics) override {
    const SymbolId data = runtime.get_id("A");
    const bool inbound = direction_ == CommandKind::kH2d;
    const std::vector<Strip> strips = copies() ? cut_strips() : std::vector<Strip>{};
    if (inbound) {
      for (const Strip& strip : strips) {
        for_each_word(strip, [](Word& slot, Word expected) { slot = expected; });
      }
    }

    runtime.load();
    runtime.run();
    runtime.launch("f_sync", {}, {.nonblock = true});
    runtime.launch("f_tic", {}, {.nonblock = true});
    const CopyOptions options{.order = order_, .nonblock = *nonblock_};
    for (int loop = 0; loop < loop_count_; ++loop) {
      if (!copies()) {
        runtime.launch("f_empty", {}, {.nonblock = *nonblock_});
      }
      for (const auto& [roi, tensor] : strips) {
        if (inbound) {
          runtime.memcpy_h2d(data, tensor, roi, pe_length_, options);
        } else {
          runtime.memcpy_d2h(tensor, data, roi, pe_length_, options);
        }
      }
    }
    runtime.launch("f_toc");
    const Cycles cycles = Stopwatch::read(runtime, {0, 0});
    runtime.stop();

    const std::int64_t wavelets = copies() ? size_.area() * pe_length_ : 0;
    metrics.push_back({"wavelets", wavelets});
    report_bandwidth(metrics, cycles, static_cast<double>(wavelets) * kWordBytes * loop_count_,
                     runtime.config().fabric.clock);
    metrics.push_back({"true_cycles", stopwatch_->true_cycles().count()});
    if (inbound) {
      check_memories(runtime, data);
    } else {
      check_tensors(strips);
    }
  }

  // Each word lies once in a PE and once in the host's array. The barrier takes the rest.
  [[nodiscard]] Demand demand() const override {
    return {.data = Bytes{kWordBytes} * 2 * size_.area() * (copies() ? pe_length_ : 0),
            .lanes = 3 * size_.area(),
            .queues = 4 * size_.area(),
            .operations = size_.area(),
            .calls = {{direction_, nonblock_.value_or(false),
                       std::int64_t{loop_count_} * (copies() ? strips_ : 1)}}};
  }

 private:
  static constexpr Barrier::Resources kBarrier{.row = {Color{0}, Color{1}},
                                               .column = {Color{2}, Color{3}},
                                               .release = Color{4},
                                               .queues = {QueueId{2}, QueueId{3}, QueueId{4}},
                                               .tasks = {TaskId{16}, TaskId{17}, TaskId{18}}};

  struct Strip {
    Roi roi;
    Tensor tensor;
  };

  [[nodiscard]] bool copies() const { return direction_ != CommandKind::kLaunch; }

  // No word is 0, and no two of the first 2^32 - 1 are alike.
  [[nodiscard]] Word pattern(Coord at, int element) const {
    return static_cast<Word>((size_.index(at) * static_cast<std::size_t>(pe_length_)) + 1) +
           static_cast<Word>(element);
  }

  [[nodiscard]] std::vector<Strip> cut_strips() const {
    std::vector<Strip> strips;
    for (int i = 0; i < strips_; ++i) {
      const int west = strip_start(size_.width, strips_, i);
      const Size size{strip_start(size_.width, strips_, i + 1) - west, size_.height};
      strips.push_back({.roi = {{west, 0}, size}, .tensor = Tensor(size.area() * pe_length_)});
    }
    return strips;
  }

  // Visits the slots in the order in which they lie, each with the word that belongs in it.
  template <class Visit>
  void for_each_word(const Strip& strip, Visit visit) const {
    const auto [origin, size] = strip.roi;
    Word* slot = strip.tensor.words().data();
    const auto line = [&](Word first, Word step, int count) {
      for (int i = 0; i < count; ++i, first += step) {
        visit(slot[i], first);
      }
      slot += count;
    };
    if (order_ == Order::kRowMajor) {
      for_each_coord(size,
                     [&](Coord at) { line(pattern({origin.x + at.x, at.y}, 0), 1, pe_length_); });
      return;
    }
    const Word row_step = pattern({0, 1}, 0) - pattern({0, 0}, 0);
    for (int element = 0; element < pe_length_; ++element) {
      for (int x = origin.x; x < origin.x + size.width; ++x) {
        line(pattern({x, 0}, element), row_step, size.height);
      }
    }
  }

  void check_tensors(const std::vector<Strip>& strips) const {
    for (const Strip& strip : strips) {
      std::int64_t wrong = 0;
      for_each_word(strip, [&](Word word, Word expected) { wrong += word != expected ? 1 : 0; });
      if (wrong != 0) {
        throw Fault(fmt::format("{} words copied from the strip at column {} are wrong", wrong,
                                strip.roi.origin.x));
      }
    }
  }

  void check_memories(const Runtime& runtime, SymbolId data) const {
    for_each_coord(size_, [&](Coord at) {
      const std::byte* memory = runtime.read_symbol(at, data).data();
      const Word first = pattern(at, 0);
      int wrong = 0;
      for (int i = 0; i < pe_length_; ++i) {
        const Word word = load_element(memory + (std::ptrdiff_t{i} * kWordBytes), kWordBytes);
        wrong += word != first + static_cast<Word>(i) ? 1 : 0;
      }
      if (wrong != 0) {
        throw Fault(fmt::format("{} words copied to PE ({}, {}) are wrong", wrong, at.x, at.y));
      }
    });
  }

  Size size_{5, 5};
  int pe_length_ = 5;
  CommandKind direction_ = CommandKind::kH2d;
  int loop_count_ = 1;
  std::optional<bool> nonblock_;
  Order order_ = Order::kColMajor;
  int strips_ = 1;
  std::optional<Stopwatch> stopwatch_;
  std::optional<Barrier> barrier_;
};

const RegisterKernel<BandwidthTest> bandwidth_test{
    "bandwidth_test", "Copies between the host and every PE, timed on the wafer"};

}  // namespace
}  // namespace wafersim

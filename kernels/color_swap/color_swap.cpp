// The vendor's color swap example. The host streams 0, 1, 2, ... into the west end of a row, which
// sends them east on blue. Every hop swaps blue and red, and a PE counts blue wavelets twice.
#include <fmt/core.h>

#include <numeric>

#include "base/errors.hpp"
#include "host/runtime.hpp"
#include "kernels/kernel.hpp"
#include "kernels/needs.hpp"
#include "kernels/rectangle.hpp"
#include "models/wafer.hpp"

namespace wafersim {
namespace {

class ColorSwap final : public Kernel {
 public:
  void declare(Keys& keys) override {
    declare_width(keys, width_);
    keys.add("count", count_, "wavelets that the host streams in").range(1, 1 << 26);
  }

  Size prepare(const Config& config) override {
    names_queues_ = config.pe.data_tasks == DataTaskBinding::kQueue;
    require(config, "color_swap",
            {.input_queue = names_queues_ ? kHostQueue : QueueId{},
             .output_queue = kBlueQueue,
             .local_task = kDrainedTask,
             .color_swap = true});
    return {width_, 1};
  }

  void layout(Wafer& wafer) override {
    wafer.add_stream(CommandKind::kH2d, kFromHost);
    Program& program = wafer.add_program();
    write_program(program);
    for (int x = 0; x < width_; ++x) {
      Route route{.rx = {x == 0 ? Port::kRamp : Port::kWest}, .tx = {Port::kRamp}};
      if (x < width_ - 1) {
        route.tx.add(Port::kEast);
      }
      for (const Color color : {kRed, kBlue}) {
        wafer.set_color_config({x, 0}, color, {.route = route, .swap_x = true});
      }
      wafer.load({x, 0}, program);
    }
  }

  void drive(Runtime& runtime, Metrics& metrics) override {
    const Tensor values(count_);
    std::iota(values.words().begin(), values.words().end(), Word{0});
    const Tensor sums(width_);

    runtime.load();
    runtime.run();
    runtime.memcpy_h2d(kFromHost, values, {{0, 0}, {1, 1}}, count_,
                       {.order = Order::kColMajor, .nonblock = true});
    runtime.launch("f_drain", {}, {.nonblock = true});
    runtime.memcpy_d2h(sums, runtime.get_id("sum"), runtime.whole_rectangle(), 1,
                       {.order = Order::kColMajor});
    runtime.stop();

    metrics.push_back(
        {"sums", std::vector<std::int64_t>(sums.words().begin(), sums.words().end())});
    check(sums);
  }

  [[nodiscard]] Demand demand() const override { return {.data = Bytes{kWordBytes} * count_}; }

 private:
  static constexpr Color kRed{0};
  static constexpr Color kBlue{1};
  static constexpr Color kFromHost{6};
  static constexpr QueueId kBlueQueue{2};
  static constexpr QueueId kRedQueue{3};
  static constexpr QueueId kHostQueue{4};
  static constexpr TaskId kDrainedTask{8};

  void write_program(Program& program) {
    sum_ = program.allocate<Word>("sum", 1);
    seen_ = program.allocate<int>("seen", 1);
    const auto buffer = program.allocate<Word>("buf", 1);
    program.export_array("sum", sum_);

    const auto queue = [&](QueueId id) { return names_queues_ ? std::optional{id} : std::nullopt; };
    program.bind_data_task(kRed, queue(kRedQueue),
                           [this](Pe& pe, Word value) { return accumulate(pe, value); });
    program.bind_data_task(kBlue, queue(kBlueQueue), [this](Pe& pe, Word value) {
      pe.charge(pe.costs().integer_op);
      return accumulate(pe, 2 * value);
    });
    forward_task_ =
        program.bind_data_task(kFromHost, queue(kHostQueue), [this, buffer](Pe& pe, Word value) {
          pe.block(forward_task_);
          pe.store(buffer, 0, value);
          pe.start({Op::kMov32, FabricOut{kBlue, kBlueQueue, 1}, buffer.dsd()},
                   {.unblock = forward_task_});
          return Task{};
        });

    // The host activates this task and the last wavelet unblocks it, so the read-back comes after
    // both.
    program.bind_local_task(kDrainedTask, [](Pe& pe) {
      pe.unblock_cmd_stream();
      return Task{};
    });
    program.block(kDrainedTask);
    program.export_function("f_drain", [](Pe& pe) {
      pe.activate(kDrainedTask);
      return Task{};
    });
  }

  Task accumulate(Pe& pe, Word value) const {
    pe.store(sum_, 0, pe.load(sum_, 0) + value);
    const int seen = pe.load(seen_, 0) + 1;
    pe.store(seen_, 0, seen);
    pe.charge((2 * pe.costs().integer_op) + pe.costs().branch);
    if (seen == count_) {
      pe.unblock(kDrainedTask);
    }
    return {};
  }

  // Sums wrap at 2^32, here as on a PE.
  void check(const Tensor& sums) const {
    const auto total = static_cast<Word>(std::int64_t{count_} * (count_ - 1) / 2);
    for (int x = 0; x < width_; ++x) {
      if (const Word expected = x % 2 == 0 ? 2 * total : total; sums[x] != expected) {
        throw Fault(fmt::format("the sum on PE ({}, 0) is {}, not {}", x, sums[x], expected));
      }
    }
  }

  int width_ = 4;
  int count_ = 5;
  bool names_queues_ = false;
  Array<Word> sum_;
  Array<int> seen_;
  TaskId forward_task_{};
};

const RegisterKernel<ColorSwap> color_swap{
    "color_swap", "Streams words along a row whose routers swap two colors at every hop"};

}  // namespace
}  // namespace wafersim

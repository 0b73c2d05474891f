// The vendor's single-tile matvec. Every PE adds A x to y column by column, from descriptor
// registers, and times itself.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "host/runtime.hpp"
#include "kernels/kernel.hpp"
#include "kernels/needs.hpp"
#include "kernels/rectangle.hpp"
#include "kernels/sync/timestamps.hpp"
#include "models/wafer.hpp"

namespace wafersim {
namespace {

// How an N x N matrix lies in a PE. Arrays and columns start on the same bank, and A is shifted by
// one element, so that a column and y are never read from clashing banks.
struct MatvecTile {
  static constexpr int kAlignment = 16;
  static constexpr int kTimeWords = 3;

  int n = 0;

  static int aligned(int words) {
    constexpr int kStep = kAlignment / kWordBytes;
    return static_cast<int>(ceil_div(words, kStep)) * kStep;
  }
  [[nodiscard]] int padded() const { return aligned(n); }
  [[nodiscard]] int slot(int row, int column) const { return 1 + (column * padded()) + row; }
  [[nodiscard]] int matrix_words() const { return slot(0, n); }
  [[nodiscard]] Bytes bytes() const {
    return Bytes{kWordBytes} * (aligned(matrix_words()) + (2 * padded()) + kTimeWords);
  }
};

class Matvec final : public Kernel {
 public:
  void declare(Keys& keys) override {
    declare_rectangle(keys, size_);
    keys.add("tile_size", tile_.n, "N, the rows and columns of each PE's matrix").range(1, 16'384);
    keys.add("iters", iters_, "how often A x is added to y").range(1, 65'535);
  }

  Size prepare(const Config& config) override {
    require(config, "matvec", {.local_task = kExitTask});
    MatvecTile largest = tile_;
    while (largest.bytes() > config.pe.memory) {
      --largest.n;
    }
    if (largest.n < tile_.n) {
      throw InputError(
          "kernel.tile_size",
          fmt::format("is {}, which takes {} bytes, but a PE has {}: room for up to {} (raise "
                      "pe.memory to explore more)",
                      tile_.n, tile_.bytes().count(), config.pe.memory.count(), largest.n));
    }
    return size_;
  }

  void layout(Wafer& wafer) override {
    Program& program = wafer.add_program();
    a_ = program.allocate<float>("A", tile_.matrix_words(), MatvecTile::kAlignment);
    x_ = program.allocate<float>("x", tile_.n, MatvecTile::kAlignment);
    y_ = program.allocate<float>("y", tile_.padded(), MatvecTile::kAlignment);
    times_.emplace(program, "maxmin_time", 2);
    program.export_array("A", a_);
    program.export_array("x", x_);
    program.export_array("y", y_);
    program.export_array("maxmin_time", times_->array());
    program.export_function("compute", [this](Pe& pe) { return compute(pe); });
    program.bind_local_task(kExitTask, [](Pe& pe) {
      pe.unblock_cmd_stream();
      return Task{};
    });
    for_each_coord(size_, [&](Coord at) { wafer.load(at, program); });
  }

  void drive(Runtime& runtime, Metrics& metrics) override {
    Random random(static_cast<std::uint64_t>(runtime.config().seed));
    const Tensor a(tile_.matrix_words());
    const Tensor x(tile_.n);
    for (int column = 0; column < tile_.n; ++column) {
      x[column] = to_word(1 - random.uniform());
      for (int row = 0; row < tile_.n; ++row) {
        a[tile_.slot(row, column)] = to_word(1 - random.uniform());
      }
    }
    const Tensor times(size_.area() * MatvecTile::kTimeWords);
    const Tensor y(size_.area() * tile_.padded());

    const Roi all = runtime.whole_rectangle();
    runtime.load();
    runtime.run();
    runtime.memcpy_h2d(runtime.get_id("A"), Tensor::repeated(a.words()), all, a.size());
    runtime.memcpy_h2d(runtime.get_id("x"), Tensor::repeated(x.words()), all, x.size());
    runtime.launch("compute");
    runtime.memcpy_d2h(times, runtime.get_id("maxmin_time"), all, MatvecTile::kTimeWords);
    runtime.memcpy_d2h(y, runtime.get_id("y"), all, tile_.padded());
    runtime.stop();

    report(metrics, times, runtime.config().fabric);
    check(y, expected_y(a, x));
  }

  // A and x are shared. Each PE has its own y and times, and the host reads both.
  [[nodiscard]] Demand demand() const override {
    return {
        .data = Bytes{kWordBytes} * 2 * size_.area() * (tile_.padded() + MatvecTile::kTimeWords),
        .lanes = 0};
  }

 private:
  static constexpr TaskId kExitTask{9};
  // Host I/O keeps register 0.
  static constexpr Register kSum{Register::File::kDest, 1};
  static constexpr Register kAddend{Register::File::kSource0, 1};
  static constexpr Register kColumn{Register::File::kSource1, 1};

  Task compute(Pe& pe) const {
    Instruction add_column{Op::kFmacs, kSum, kAddend, kColumn};
    pe.enable_counter();
    times_->stamp(pe, 0);
    for (int iteration = 0; iteration < iters_; ++iteration) {
      pe.charge(iteration > 0 ? pe.costs().loop : Cycles{});
      pe.load_register(kSum, y_.dsd());
      pe.load_register(kAddend, y_.dsd());
      pe.load_register(kColumn, a_.dsd(tile_.slot(0, 0), tile_.padded()), /*save_address=*/true);
      co_await pe.map(x_, x_.dsd(), [&](float x) {
        add_column.scalar = to_word(x);
        pe.compute(add_column);
      });
    }
    times_->stamp(pe, 1);
    pe.disable_counter();
    pe.activate(kExitTask);
  }

  void report(Metrics& metrics, const Tensor& times, const FabricConfig& fabric) const {
    Cycles least = kNever;
    Cycles most;
    for_each_coord(size_, [&](Coord at) {
      const auto own = times.words().subspan(size_.index(at) * MatvecTile::kTimeWords);
      const Cycles cycles = unpack_timestamp(own, 1) - unpack_timestamp(own, 0);
      least = std::min(least, cycles);
      most = std::max(most, cycles);
    });
    metrics.push_back({"min_cycles", least.count()});
    metrics.push_back({"max_cycles", most.count()});

    // A cache would touch A, x and y once each. A PE reads and writes y for every column.
    struct Work {
      const char* name;
      const char* rate;
      std::int64_t per_pe;
    };
    const std::int64_t n = tile_.n;
    const std::array work{Work{"relative_bytes", "relative_pb_s", kWordBytes * n * (n + 2)},
                          Work{"absolute_bytes", "absolute_pb_s", kWordBytes * n * ((3 * n) + 1)},
                          Work{"flops", "pflops", n * ((2 * n) - 1)}};
    for (const Work& each : work) {
      metrics.push_back({each.name, each.per_pe * size_.area()});
    }
    constexpr double kPeta = 1e15;
    const double products_per_second =
        fabric.clock.value * iters_ / static_cast<double>(most.count());
    for (const auto& [prefix, pes] :
         {std::pair{"", size_}, std::pair{"scaled_", largest_rectangle(fabric)}}) {
      for (const Work& each : work) {
        const auto amount = static_cast<double>(each.per_pe * pes.area());
        metrics.push_back({std::string{prefix} + each.rate, amount * products_per_second / kPeta});
      }
    }
  }

  // The order of the additions is fixed, so y is known to the bit, however long the run. A bound
  // on rounding would grow with `iters` until it let wrong answers through.
  [[nodiscard]] std::vector<Word> expected_y(const Tensor& a, const Tensor& x) const {
    std::vector<Word> y(static_cast<std::size_t>(tile_.padded()));
    for (int row = 0; row < tile_.n; ++row) {
      float sum = 0;
      for (int iteration = 0; iteration < iters_; ++iteration) {
        for (int column = 0; column < tile_.n; ++column) {
          sum = std::fma(to_float(a[tile_.slot(row, column)]), to_float(x[column]), sum);
        }
      }
      y[static_cast<std::size_t>(row)] = to_word(sum);
    }
    return y;
  }

  void check(const Tensor& y, const std::vector<Word>& expected) const {
    for_each_coord(size_, [&](Coord at) {
      const auto own = y.words().subspan(size_.index(at) * expected.size(), expected.size());
      if (const auto [got, wanted] = std::ranges::mismatch(own, expected); got != own.end()) {
        throw Fault(fmt::format("y[{}] on PE ({}, {}) is {}, not {}", got - own.begin(), at.x, at.y,
                                to_float(*got), to_float(*wanted)));
      }
    });
  }

  Size size_{2, 2};
  MatvecTile tile_{25};
  int iters_ = 1;
  Array<float> a_;
  Array<float> x_;
  Array<float> y_;
  std::optional<TimestampSlots> times_;
};

const RegisterKernel<Matvec> matvec{"matvec",
                                    "A dense matrix-vector product in the memory of every PE"};

}  // namespace
}  // namespace wafersim

// The vendor's libraries example. One PE estimates pi from random points in a square, and streams
// the estimate and its own timestamps to the host.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "base/errors.hpp"
#include "base/keys.hpp"
#include "host/runtime.hpp"
#include "kernels/kernel.hpp"
#include "kernels/needs.hpp"
#include "kernels/sync/timestamps.hpp"
#include "models/pe/math.hpp"
#include "models/wafer.hpp"

namespace wafersim {
namespace {

class MonteCarloPi final : public Kernel {
 public:
  void declare(Keys& keys) override {
    keys.add("iterations", iterations_, "random points").range(1, 2'000'000'000);
    keys.add("tolerance", tolerance_, "how far the estimate may lie from pi")
        .range(0.0, 4.0)
        .otherwise("five standard errors, 8.2 / sqrt(iterations)");
  }

  Size prepare(const Config& config) override {
    require(config, "monte_carlo_pi", {.output_queue = kQueue, .local_task = kMainTask});
    return {1, 1};
  }

  void layout(Wafer& wafer) override {
    wafer.add_stream(CommandKind::kD2h, kToHost);
    Program& program = wafer.add_program();
    times_.emplace(program, "times", 2);
    program.bind_local_task(kMainTask, [this](Pe& pe) { return estimate(pe); });
    // Both return early, since the host's copy has to start before their words can leave.
    program.export_function("f_run", [](Pe& pe) {
      pe.activate(kMainTask);
      pe.unblock_cmd_stream();
      return Task{};
    });
    program.export_function("f_send_timestamps", [this](Pe& pe) {
      pe.start({Op::kMov16, FabricOut{kToHost, kQueue, kTimeWords}, times_->array().dsd()});
      pe.unblock_cmd_stream();
      return Task{};
    });
    wafer.load({0, 0}, program);
  }

  void drive(Runtime& runtime, Metrics& metrics) override {
    const Tensor result(1);
    const Tensor times(kTimeWords);
    const CopyOptions options{.order = Order::kColMajor};
    runtime.load();
    runtime.run();
    runtime.launch("f_run");
    runtime.memcpy_d2h(result, kToHost, runtime.whole_rectangle(), 1, options);
    runtime.launch("f_send_timestamps");
    runtime.memcpy_d2h(times, kToHost, runtime.whole_rectangle(), kTimeWords, options);
    runtime.stop();

    const auto pi = static_cast<double>(to_float(result[0]));
    const Cycles cycles =
        unpack_timestamp(times.words(), 1, 1) - unpack_timestamp(times.words(), 0, 1);
    metrics.push_back({"pi", pi});
    metrics.push_back({"cycles", cycles.count()});
    check(pi);
  }

 private:
  static constexpr Color kToHost{1};
  static constexpr QueueId kQueue{1};
  static constexpr TaskId kMainTask{8};
  static constexpr int kTimeWords = 2 * TimestampSlots::kHalves;

  Task estimate(Pe& pe) const {
    const PeCosts& costs = pe.costs();
    // Two squares, their sum and the comparison; then the count of the loop.
    const Cycles round = (4 * costs.float_op) + costs.branch + costs.integer_op + costs.loop;
    int hits = 0;
    pe.enable_counter();
    times_->stamp(pe, 0);
    for (int i = 0; i < iterations_; ++i) {
      const float x = random_f32(pe, -1, 1);
      const float y = random_f32(pe, -1, 1);
      if (math_f32(pe, MathFunction::kSqrt, (x * x) + (y * y)) <= 1) {
        ++hits;
        pe.charge(costs.integer_op);
      }
      co_await pe.spend(round);
    }
    times_->stamp(pe, 1);

    const float pi = divide_f32(pe, 4 * static_cast<float>(hits), static_cast<float>(iterations_));
    co_await pe.run({Op::kFmovs, FabricOut{kToHost, kQueue, 1}, Scalar{to_word(pi)}});
  }

  void check(double estimate) const {
    using std::numbers::pi;
    // A point counts 4 with probability pi / 4, so its variance is pi (4 - pi).
    const double standard_error = std::sqrt(pi * (4 - pi) / iterations_);
    const double tolerance = tolerance_.value_or(5 * standard_error);
    if (std::isnan(estimate) || std::abs(estimate - pi) > tolerance) {
      throw Fault(
          fmt::format("the estimate {:.6g} is more than {:.3g} from pi (kernel.tolerance); {} "
                      "points have a standard error of {:.3g}",
                      estimate, tolerance, iterations_, standard_error));
    }
  }

  int iterations_ = 200;
  std::optional<double> tolerance_;
  std::optional<TimestampSlots> times_;
};

const RegisterKernel<MonteCarloPi> monte_carlo_pi{
    "monte_carlo_pi", "Estimates pi on one PE with the random, math and time libraries"};

}  // namespace
}  // namespace wafersim

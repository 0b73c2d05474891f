// Sends one word from the west end of a row to the east end.
#include "base/errors.hpp"
#include "host/runtime.hpp"
#include "kernels/kernel.hpp"
#include "kernels/rectangle.hpp"
#include "kernels/routing/routing.hpp"
#include "kernels/sync/stopwatch.hpp"
#include "models/wafer.hpp"

namespace wafersim {
namespace {

class Ping final : public Kernel {
 public:
  void declare(Keys& keys) override { declare_width(keys, width_); }
  Size prepare(const Config& /*config*/) override { return {width_, 1}; }

  void layout(Wafer& wafer) override {
    const Coord east{width_ - 1, 0};
    Routing routing(wafer.size(), wafer.engine().terrain, wafer.config().fabric);
    const ConnectionId ping =
        routing.add({.name = "ping", .source = {}, .destinations = {&east, 1}});
    routing.assign_colors();
    routing.configure(wafer);
    color_ = routing.color(ping);

    Program& program = wafer.add_program();
    word_ = program.allocate<Word>("word", 1);
    program.export_array("word", word_);
    program.export_function("go", [this](Pe& pe) { return go(pe); });
    for_each_coord(wafer.size(), [&](Coord at) { wafer.load(at, program); });
  }

  void drive(Runtime& runtime, Metrics& metrics) override {
    const Tensor result(1);
    runtime.load();
    runtime.run();
    runtime.launch("go");
    runtime.memcpy_d2h(result, runtime.get_id("word"), {{width_ - 1, 0}, {1, 1}}, 1);
    runtime.stop();
    metrics.push_back({"kernel_cycles", window_.length().count()});
    if (result[0] != kMessage) {
      throw Fault("the east PE holds the wrong word");
    }
  }

 private:
  static constexpr Word kMessage = 42;

  Task go(Pe& pe) {
    if (pe.at().x == 0) {
      window_.open(pe);
      co_await pe.run({Op::kMov32, FabricOut{color_, QueueId{2}, 1}, Scalar{kMessage}});
    }
    if (pe.at().x == width_ - 1) {
      co_await pe.run({Op::kMov32, word_.dsd(), FabricIn{color_, QueueId{2}, 1}});
      window_.close(pe);
    }
    pe.unblock_cmd_stream();
  }

  int width_ = 8;
  Color color_{};
  Array<Word> word_;
  Window window_;
};

const RegisterKernel<Ping> ping{"ping", "One word along a row"};

}  // namespace
}  // namespace wafersim

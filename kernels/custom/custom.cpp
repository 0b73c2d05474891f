// A user's own workload, described in the scenario: flows, programs by region and a host script.
#include <algorithm>
#include <bit>
#include <numeric>

#include "kernels/custom/host_script.hpp"
#include "kernels/custom/interpreter.hpp"
#include "kernels/custom/read.hpp"
#include "kernels/footprint.hpp"
#include "kernels/kernel.hpp"
#include "kernels/needs.hpp"
#include "kernels/rectangle.hpp"
#include "models/wafer.hpp"

namespace wafersim::custom {
namespace {

class Custom final : public Kernel {
 public:
  void declare(Keys& keys) override {
    declare_rectangle(keys, workload_.size);
    keys.add_family("vars", vars_, "whole numbers or arithmetic, which the rest can use as $NAME");
    keys.add("flows", flows_, "named streams of words between PEs, routed automatically");
    keys.add("programs", programs_, "the steps that each region of PEs runs once per launch");
    keys.add("host", host_, "the host's steps; one launch if left out");
  }

  Size prepare(const Config& config) override {
    require(config, "custom", {.local_task = kFirstTask});
    const Size size = workload_.size;
    const Variables variables = read_variables(vars_, size);
    workload_.flows = read_flows({flows_, "kernel.flows", variables}, size);
    workload_.programs =
        read_programs({programs_, "kernel.programs", variables}, workload_.flows, size);
    workload_.host = read_host({host_, "kernel.host", variables}, size);

    // Routing takes time and memory by the tile, so a rectangle that cannot run is refused first.
    place(config, size);
    require_memory_for_tiles(config, size);
    wiring_.emplace(workload_, config);
    binaries_.emplace(workload_, *wiring_, config);
    script_.emplace(workload_, wiring_->host_colors());
    return size;
  }

  void layout(Wafer& wafer) override {
    wiring_->configure(wafer);
    interpreter_.emplace(wafer, *wiring_, *binaries_);
    for_each_coord(workload_.size, [&](Coord at) {
      if (const Binary& binary = binary_at(at); binary.host_words != 0) {
        script_->prefill(at, wafer.pe(at).edit(binary.host_array));
      }
    });
  }

  void drive(Runtime& runtime, Metrics& metrics) override {
    runtime.load();
    runtime.run();
    script_->run(runtime);
    // Only a command can wait for programs that have unblocked early.
    if (interpreter_->busy(runtime.now())) {
      runtime.launch(kFinishFunction);
    }
    runtime.stop();
    metrics.push_back({"kernel_cycles", interpreter_->kernel_cycles().count()});
    if (const std::optional<Cycles> marked = interpreter_->marked_cycles()) {
      metrics.push_back({"marked_cycles", marked->count()});
    }
  }

  [[nodiscard]] Labels labels() const override {
    return {.flow = [this](Coord at, Color color) { return wiring_->label(at, color); },
            .step = [this](Coord at, Color color,
                           bool receives) { return interpreter_->line_of(at, color, receives); },
            .command = [this](std::int64_t command) { return script_->line_of(command); }};
  }

  [[nodiscard]] Demand demand() const override {
    Demand demand = script_->demand();
    demand.lanes = wiring_->routing().total_hops();
    // The routers beyond the first two of each connection, whose leases no send has counted.
    std::int64_t far_hops = *demand.lanes;
    for (const Binary& binary : binaries_->all) {
      const Plan& plan = binary.plan;
      const std::int64_t words = std::accumulate(plan.buffer_words.begin(), plan.buffer_words.end(),
                                                 std::int64_t{binary.host_words});
      demand.data += ((Bytes{kWordBytes} * words) + send_bytes(plan.words_in_flight)) * binary.pes;
      for (std::size_t end = 0; end < plan.queues.size(); ++end) {
        if (plan.queues[end]) {
          demand.queues += binary.pes;
          far_hops -= binary.source->ends[end].receives ? 0 : 2 * binary.pes;
        }
      }
      demand.operations += binary.pes * static_cast<std::int64_t>(plan.most_transfers);
    }
    constexpr Bytes kLease{160};
    demand.data += kLease * std::max<std::int64_t>(far_hops, 0);
    return demand;
  }

  [[nodiscard]] std::optional<QueueCounts> queues(Coord at) const override {
    const Binary& binary = binary_at(at);
    Bits inputs = 0;
    Bits outputs = 0;
    for (std::size_t end = 0; end < binary.plan.queues.size(); ++end) {
      if (const std::optional<QueueId> queue = binary.plan.queues[end]) {
        (binary.source->ends[end].receives ? inputs : outputs) |= bit(number(*queue));
      }
    }
    return QueueCounts{.inputs = std::popcount(inputs), .outputs = std::popcount(outputs)};
  }

  [[nodiscard]] std::vector<std::string> flaws() const override { return wiring_->flaws(); }

 private:
  [[nodiscard]] const Binary& binary_at(Coord at) const {
    return binaries_->all[binaries_->of_pe[workload_.size.index(at)]];
  }

  Keys::Members vars_;
  Setting flows_;
  Setting programs_;
  Setting host_;
  Workload workload_{.size = {4, 1}};
  std::optional<Wiring> wiring_;
  std::optional<Binaries> binaries_;
  std::optional<HostScript> script_;
  std::optional<Interpreter> interpreter_;
};

constexpr const char* kStarter =
    R"(  # numbers that the rest can use as $NAME, and that a sweep can vary
  vars: {n: 64}
  # named streams of words, routed and colored automatically
  flows:
    next: {by: [1, 0]}  # from every PE to the one east of it
  # what PEs do once per launch; `at: {x: 0}` beside `steps` would pick a region
  programs:
    - steps:
        - recv: {flow: next, words: $n}
        - compute: {op: fmacs, length: $n}
        - send: {flow: next, words: $n}
  # what the host does; words are per PE
  host:
    - h2d: {words: $n}
    - launch
    - d2h: {words: 1}
)";

const RegisterKernel<Custom> custom_kernel{
    "custom", "Your own flows, PE programs and host script, written in the scenario", kStarter};

}  // namespace
}  // namespace wafersim::custom

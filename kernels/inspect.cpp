#include "kernels/inspect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "kernels/simulate.hpp"
#include "models/wafer.hpp"

namespace wafersim {
namespace {

// The ports that a lane uses in any position of its switch.
Route every_position(const Lane& lane) {
  const Lane::Features* features = lane.features();
  return features != nullptr ? features->config.switching.every_position(features->config.route)
                             : lane.route;
}

class Inspector {
 public:
  Inspector(Wafer& wafer, const Kernel& kernel, Inspection& result)
      : wafer_(wafer), kernel_(kernel), labels_(kernel.labels()), result_(result) {}

  void visit(Coord at) {
    const Program* program = wafer_.has_pes() ? wafer_.pe(at).core().program : nullptr;
    if (wafer_.has_pes() && program == nullptr) {
      report([&] { return fmt::format("PE ({}, {}) has no program", at.x, at.y); });
      return;
    }
    int colors = 0;
    QueueCounts ramp;
    for (const Lane* lane : wafer_.router(at).lanes()) {
      const Route ports = every_position(*lane);
      if (ports.tx.empty() && ports.rx.empty() && !lane->suspended) {
        continue;
      }
      ++colors;
      result_.colors |= bit(number(lane->color));
      ramp.inputs += ports.tx.has(Port::kRamp) ? 1 : 0;
      ramp.outputs += ports.rx.has(Port::kRamp) ? 1 : 0;
      for (const Port port : ports.tx - PortSet{Port::kRamp}) {
        check_hop(at, *lane, port);
      }
    }
    const auto note = [&](Peak& peak, std::int64_t used) {
      peak = used > peak.used ? Peak{used, at} : peak;
    };
    note(result_.router_colors, colors);
    if (program == nullptr) {
      return;
    }
    const std::optional<QueueCounts> exact = kernel_.queues(at);
    result_.queues_are_exact = exact.has_value();
    note(result_.input_queues, exact.value_or(ramp).inputs);
    note(result_.output_queues, exact.value_or(ramp).outputs);
    note(result_.tasks, count_tasks(*program));
    note(result_.memory_bytes, program->memory_used().count());
  }

  template <class Describe>
  void report(Describe describe) {
    constexpr std::size_t kMostListed = 10;
    if (result_.flaws.size() < kMostListed) {
      result_.flaws.push_back(describe());
    } else {
      ++result_.unlisted_flaws;
    }
  }

 private:
  static int count_tasks(const Program& program) {
    int tasks = 0;
    for (unsigned id = 0; id < kTaskIds; ++id) {
      tasks += program.task(static_cast<TaskId>(id)).kind != Program::TaskKind::kUnbound ? 1 : 0;
    }
    return tasks;
  }

  // What stops a wavelet that leaves by `port`, if anything.
  [[nodiscard]] std::optional<std::string> obstacle(Coord at, const Lane& lane, Port port) const {
    const Coord next = neighbor(at, port);
    const Terrain& terrain = wafer_.engine().terrain;
    if (!wafer_.size().contains(next)) {
      return "that is off the program rectangle";
    }
    if (terrain.is_dead(at, port)) {
      return fmt::format("the {} ({}, {}) is dead (fabric.defects)",
                         terrain.tile_is_dead(next) ? "tile" : "link to", next.x, next.y);
    }
    const Lane* listener = wafer_.router(next).listeners(lane.color, opposite(port))[0];
    if (listener == nullptr) {
      return fmt::format("router ({}, {}) has no route for it", next.x, next.y);
    }
    // A color in teardown gets its route at run time.
    if (!listener->suspended && !every_position(*listener).rx.has(opposite(port))) {
      return fmt::format("router ({}, {}) does not take it from the {}", next.x, next.y,
                         name_of(opposite(port)));
    }
    return std::nullopt;
  }

  void check_hop(Coord at, const Lane& lane, Port port) {
    if (const std::optional<std::string> why = obstacle(at, lane, port)) {
      report([&] {
        const std::string flow = labels_.flow ? labels_.flow(at, lane.color) : "";
        return fmt::format("color {}{} goes {} from router ({}, {}), but {}", number(lane.color),
                           flow.empty() ? "" : " (" + flow + ")", name_of(port), at.x, at.y, *why);
      });
    }
  }

  Wafer& wafer_;
  const Kernel& kernel_;
  Labels labels_;
  Inspection& result_;
};

}  // namespace

Inspection inspect(const Config& config, Kernel& kernel) {
  Inspection result;
  result.placement = prepare(config, kernel);
  result.host_memory = footprint(config, result.placement.core, kernel.demand());
  // It is left to the end of the process.
  static auto* const wafer = new Wafer("wse", config, result.placement, {}, kernel.needs_pes());
  try {
    kernel.layout(*wafer);
  } catch (const Fault& fault) {
    throw InputError(fault.what());
  }
  result.colors = wafer->engine().input_streams | wafer->engine().output_streams;
  Inspector inspector(*wafer, kernel, result);
  for (const std::string& flaw : kernel.flaws()) {
    inspector.report([&] { return flaw; });
  }
  for_each_coord(wafer->size(), [&](Coord at) { inspector.visit(at); });
  return result;
}

}  // namespace wafersim

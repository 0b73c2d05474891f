#include "models/pe/ramp.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/fabric/pipe_keeper.hpp"

namespace wafersim {

void Ramp::check(Color color, QueueId id, std::string_view kind, const std::vector<int>& depths,
                 int reserved) const {
  if (number(id) >= depths.size()) {
    core_.fault(
        fmt::format("{0} queue {1} does not exist; this machine has 0 to {2} (pe.{0}_queues)", kind,
                    number(id), depths.size() - 1));
  }
  if (static_cast<int>(id) < reserved) {
    core_.fault(fmt::format("{} queue {} is reserved for host I/O; color {} can use {} to {}", kind,
                            number(id), number(color), reserved, depths.size() - 1));
  }
}

Ramp::Key& Ramp::key_of(const InputQueue& queue) const {
  const auto index = std::ranges::find(inputs(), &queue) - inputs().begin();
  return inputs_.keys()[static_cast<std::size_t>(index)];
}

std::optional<QueueId> Ramp::id_of(const InputQueue& queue) const {
  const QueueId id = key_of(queue).id;
  return id != kNoId ? std::optional{id} : std::nullopt;
}

InputQueue& Ramp::add_input(std::optional<QueueId> id) {
  Engine& engine = core_.engine;
  const FabricConfig& fabric = engine.config.fabric;
  const int depth = id ? core_.config().input_queues[number(*id)] : core_.config().task_queue;
  const auto on_the_ramp = static_cast<int>(fabric.ramp_latency.count()) * fabric.link_width;
  return inputs_.add({Color{}, id.value_or(kNoId)},
                     engine.arena.make<InputQueue>(engine, depth + on_the_ramp, core_.id));
}

InputQueue& Ramp::bind_input(Color color, std::optional<QueueId> id) {
  InputQueue* queue = find_input(color);
  const Config& config = core_.engine.config;
  if (id) {
    check(color, *id, "input", config.pe.input_queues, config.memcpy.input_queues);
  }
  if (queue != nullptr) {
    return *queue;
  }
  if (const auto objection = objection_to(color, config.fabric)) {
    core_.fault(*objection);
  }
  const bool stays_in_column = core_.engine.barred_ports == kAlongRow && !core_.engine.runs_a_leg;
  if (const Lane* lane = stays_in_column ? router_.find(color) : nullptr;
      lane != nullptr && !(lane->route.rx & kAlongRow).empty()) {
    core_.fault(
        fmt::format("color {} comes from its row, so its queue must be bound before the "
                    "PE promises to stay in its column",
                    number(color)));
  }

  queue = inputs_.find_if([id](Key each) { return each.id == id; });
  if (queue != nullptr) {
    core_.engine.check_flow(core_.at, queue->color);
    router_.connect_ramp(queue->color, nullptr);
    if (queue->being_read || queue->size(core_.now()) != 0) {
      core_.fault(fmt::format("input queue {} is wanted for color {} while color {} is using it",
                              number(*id), number(color), number(queue->color)));
    }
  } else {
    queue = &add_input(id);
  }
  queue->color = key_of(*queue).color = color;
  const bool by_queue = config.pe.data_tasks == DataTaskBinding::kQueue && id;
  queue->data_task = static_cast<TaskId>(by_queue ? number(*id) : number(color));
  data_tasks_ |= bit(number(queue->data_task));
  // Streamed H2D data comes from the memcpy thread, not down the ramp.
  if ((core_.engine.input_streams & bit(number(color))) == 0) {
    router_.connect_ramp(color, queue);
  }
  return *queue;
}

// Each color that an output queue has served keeps a ring of its own.
Lane& Ramp::output(Color color, QueueId id) {
  const Key key{color, id};
  if (core_.config().data_tasks == DataTaskBinding::kQueue) {
    check_drained(key);
  }
  Lane* lane = outputs_.find_if([key](Key each) { return each == key; });
  return lane != nullptr ? *lane : add_output(key);
}

Queue& Ramp::outlet(Lane& output, const FabricOut& out) {
  PipeKeeper* pipes = core_.engine.pipes;
  if (out.control || out.advance_switch) {
    if (!core_.engine.flows) {
      core_.engine.check_disturbance(core_.at, out.color);
    }
    router_.lift_pipes(out.color);
  } else if (output.pipe() == nullptr && pipes != nullptr) {
    pipes->try_to_lay(core_.at, output);
  }
  return output.pipe() != nullptr ? *output.pipe() : output;
}

void Ramp::check_drained(Key wanted) {
  for (unsigned index = 0; index < outputs_.size(); ++index) {
    const auto [color, id] = outputs_.keys()[index];
    if (id != wanted.id || color == wanted.color) {
      continue;
    }
    router_.lift_pipes(color);
    if (outputs_[index].size(core_.now()) != 0) {
      core_.fault(fmt::format("output queue {} changes to color {} before color {} has drained",
                              number(id), number(wanted.color), number(color)));
    }
  }
}

Lane& Ramp::add_output(Key key) {
  const Config& config = core_.engine.config;
  const auto [color, id] = key;
  check(color, id, "output", config.pe.output_queues, 1);
  if (const auto objection = objection_to(color, config.fabric)) {
    core_.fault(*objection);
  }
  Lane& lane = router_.add_output_queue(config.pe.output_queues[number(id)], color);
  if ((core_.engine.output_streams & bit(number(color))) != 0) {
    open_outlet(color);
  }
  return outputs_.add(key, lane);
}

void Ramp::open_outlet(Color color) {
  if (outlets_.find(core_.at.x, color) == nullptr) {
    router_.configure(color, {.route = {.rx = {Port::kRamp}, .tx = {Port::kRamp}}});
    router_.connect_ramp(color, &outlets_.open(core_.at.x, color).queue);
  }
}

}  // namespace wafersim

#include "models/pe/ramp.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wafersim {

Ramp::Ramp(PeCore& core, Router& router, Outlets& outlets)
    : core_(core),
      router_(router),
      outlets_(outlets),
      inputs_(&core.engine.arena),
      outputs_(&core.engine.arena) {}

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

InputQueue* Ramp::find_input(Color color) const {
  const auto found = std::ranges::find(inputs_, color, &InputQueue::color);
  return found != inputs_.end() ? *found : nullptr;
}

InputQueue& Ramp::add_input(std::optional<QueueId> id) {
  Engine& engine = core_.engine;
  const FabricConfig& fabric = engine.config.fabric;
  const int depth = id ? core_.config().input_queues[number(*id)] : core_.config().task_queue;
  const auto on_the_ramp = static_cast<int>(fabric.ramp_latency.count()) * fabric.link_width;
  const Queue::Consumer pe{&core_.inbox, static_cast<unsigned>(inputs_.size())};
  inputs_.reserve(2);
  InputQueue& queue =
      *inputs_.emplace_back(&engine.arena.make<InputQueue>(engine, depth + on_the_ramp, pe));
  queue.id = id;
  queue.queue.alert(PeCore::kNoThread);
  return queue;
}

InputQueue& Ramp::input(Color color, std::optional<QueueId> id) {
  InputQueue* queue = find_input(color);
  if (queue != nullptr && queue->id == id) {
    return *queue;
  }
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

  const auto taken = std::ranges::find(inputs_, id, &InputQueue::id);
  if (id && taken != inputs_.end()) {
    queue = *taken;
    router_.connect_ramp(queue->color, nullptr);
    if (queue->being_read || queue->queue.size(core_.now()) != 0) {
      core_.fault(fmt::format("input queue {} is wanted for color {} while color {} is using it",
                              number(*id), number(color), number(queue->color)));
    }
  } else {
    queue = &add_input(id);
  }
  queue->color = color;
  const bool by_queue = config.pe.data_tasks == DataTaskBinding::kQueue && id;
  queue->data_task = static_cast<TaskId>(by_queue ? number(*id) : number(color));
  data_tasks_ |= bit(number(queue->data_task));
  // Streamed H2D data comes from the memcpy thread, not down the ramp.
  if ((core_.engine.input_streams & bit(number(color))) == 0) {
    router_.connect_ramp(color, &queue->queue);
  }
  return *queue;
}

// Each color that an output queue has served keeps a ring of its own.
Queue& Ramp::output(Color color, QueueId id) {
  const Config& config = core_.engine.config;
  Lane* lane = nullptr;
  for (const OutputQueue& output : outputs_) {
    if (output.id != id) {
      continue;
    }
    if (output.color == color) {
      lane = output.lane;
    } else if (config.pe.data_tasks == DataTaskBinding::kQueue &&
               output.lane->queue.size(core_.now()) != 0) {
      core_.fault(fmt::format("output queue {} changes to color {} before color {} has drained",
                              number(id), number(color), number(output.color)));
    }
  }
  if (lane == nullptr) {
    check(color, id, "output", config.pe.output_queues, 1);
    if (const auto objection = objection_to(color, config.fabric)) {
      core_.fault(*objection);
    }
    lane = &router_.add_output_queue(config.pe.output_queues[number(id)], color);
    outputs_.push_back({lane, color, id});
    if ((core_.engine.output_streams & bit(number(color))) != 0) {
      open_outlet(color);
    }
  }
  return lane->queue;
}

void Ramp::open_outlet(Color color) {
  if (outlets_.find(core_.at.x, color) == nullptr) {
    router_.configure(color, {.route = {.rx = {Port::kRamp}, .tx = {Port::kRamp}}});
    router_.connect_ramp(color, &outlets_.open(core_.at.x, color).queue);
  }
}

}  // namespace wafersim

// A PE's input and output queues, which tie it to its router. A queue is built at its first use.
#pragma once

#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "models/fabric/router.hpp"
#include "models/io/outlets.hpp"
#include "models/pe/core.hpp"

namespace wafersim {

struct InputQueue {
  InputQueue(Engine& engine, int capacity, Queue::Consumer consumer)
      : queue(engine, capacity, consumer) {}

  Queue queue;
  Color color{};
  // None behind a data task that names no queue.
  std::optional<QueueId> id;
  // The id whose blocked bit holds this queue's wavelets back from tasks.
  TaskId data_task{};
  // Whether a live operation reads it, in which case no task does.
  bool being_read = false;
};

class Ramp {
 public:
  Ramp(PeCore& core, Router& router, Outlets& outlets);

  // The queue that receives `color`. If there is none yet, queue `id` is bound to it.
  InputQueue& input(Color color, std::optional<QueueId> id);
  [[nodiscard]] InputQueue* find_input(Color color) const;
  Queue& output(Color color, QueueId id);

  [[nodiscard]] std::span<InputQueue* const> inputs() const { return inputs_; }
  // The positions in inputs() that may hold a wavelet.
  [[nodiscard]] Bits occupied() const { return core_.inbox.occupied; }
  // The ids whose blocked bits hold back the queues, now or earlier.
  [[nodiscard]] Bits data_tasks() const { return data_tasks_; }
  [[nodiscard]] Router& router() const { return router_; }

 private:
  struct OutputQueue {
    Lane* lane;
    Color color;
    QueueId id;
  };

  void check(Color color, QueueId id, std::string_view kind, const std::vector<int>& depths,
             int reserved) const;
  InputQueue& add_input(std::optional<QueueId> id);
  void open_outlet(Color color);

  PeCore& core_;
  Router& router_;
  Outlets& outlets_;
  Bits data_tasks_ = 0;
  std::pmr::vector<InputQueue*> inputs_;
  std::pmr::vector<OutputQueue> outputs_;
};

}  // namespace wafersim

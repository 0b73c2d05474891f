// A PE's input and output queues, which tie it to its router. A queue is built at its first use.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "models/fabric/router.hpp"
#include "models/io/outlets.hpp"
#include "models/pe/core.hpp"

namespace wafersim {

class InputQueue final : public Queue {
 public:
  InputQueue(const Engine& engine, int capacity, ActorId pe)
      : Queue(engine, capacity, {pe, kNobody}),
        own_capacity(static_cast<std::uint16_t>(capacity)) {}

  // Pops the front wavelet, and gives its word.
  Word take(Engine& engine, Cycles now) {
    const Word word = engine.trains.consume(front());
    pop(engine.wheel, now);
    return word;
  }
  // For words that ended operations have sent into its pipe.
  void count_carried(Engine& engine, std::int64_t words) {
    carried += words;
    engine.wavelet_hops += words;
  }

  Color color{};
  // The id whose blocked bit holds this queue's wavelets back from tasks.
  TaskId data_task{};
  // Whether a live operation reads it, in which case no task does.
  bool being_read = false;
  // While it is a pipe: its capacity otherwise, the time from its sender, and the words that ended
  // operations have sent over the link. Those count as hops already.
  const std::uint16_t own_capacity;
  std::uint16_t pipe_latency = 0;
  std::int64_t carried = 0;
};

class Ramp {
 public:
  Ramp(PeCore& core, Router& router, Outlets& outlets)
      : core_(core), router_(router), outlets_(outlets) {}

  // The queue that receives `color`. If there is none yet, queue `id` is bound to it. The queue
  // behind a data task need not have an id.
  InputQueue& input(Color color, std::optional<QueueId> id) {
    InputQueue* queue =
        inputs_.find_if([key = Key{color, id.value_or(kNoId)}](Key each) { return each == key; });
    return queue != nullptr ? *queue : bind_input(color, id);
  }
  [[nodiscard]] InputQueue* find_input(Color color) const {
    return inputs_.find_if([color](Key each) { return each.color == color; });
  }
  [[nodiscard]] std::optional<QueueId> id_of(const InputQueue& queue) const;
  Lane& output(Color color, QueueId id);
  // Where a new thread is to push: the output queue, or the pipe that stands for it.
  Queue& outlet(Lane& output, const FabricOut& out);

  [[nodiscard]] std::span<InputQueue* const> inputs() const { return inputs_.items(); }
  // The ids whose blocked bits hold back the queues, now or earlier.
  [[nodiscard]] Bits data_tasks() const { return data_tasks_; }
  void prefetch_lists() const {
    inputs_.prefetch_list();
    outputs_.prefetch_list();
  }
  void prefetch_inputs(Reach reach) const {
    if (reach == Reach::kOnePointer) {
      inputs_.prefetch_list();
      return;
    }
    for (const InputQueue* input : inputs()) {
      reach == Reach::kTwoPointers ? prefetch(input) : input->prefetch_ends();
    }
  }
  [[nodiscard]] Router& router() const { return router_; }

 private:
  static constexpr QueueId kNoId{0xff};
  struct alignas(2) Key {
    Color color;
    QueueId id;
    bool operator==(const Key&) const = default;
  };

  void check(Color color, QueueId id, std::string_view kind, const std::vector<int>& depths,
             int reserved) const;
  [[nodiscard]] Key& key_of(const InputQueue& queue) const;
  InputQueue& bind_input(Color color, std::optional<QueueId> id);
  InputQueue& add_input(std::optional<QueueId> id);
  void check_drained(Key wanted);
  Lane& add_output(Key key);
  void open_outlet(Color color);

  Bits data_tasks_ = 0;
  KeyedList<Key, InputQueue> inputs_;
  KeyedList<Key, Lane> outputs_;
  PeCore& core_;
  Router& router_;
  Outlets& outlets_;
};

}  // namespace wafersim

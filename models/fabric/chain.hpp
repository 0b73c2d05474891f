// The four queues from a PE to its neighbor: the output queue, a lane in each router, and the input
// queue. While nothing else wants the link, they act exactly as one queue that has all their
// places, latencies and credit delays, provided that each of them can run at full rate.
#pragma once

#include <array>
#include <vector>

#include "models/fabric/queue.hpp"

namespace wafersim {

class Chain {
 public:
  struct Stage {
    Queue* queue;
    int capacity;
    // Of the way into it.
    Cycles latency;
    // What its wavelets are bound for.
    PortSet ports;
  };
  static constexpr std::size_t kStages = 4;
  // The link leads into this stage.
  static constexpr std::size_t kBeyondLink = 2;

  Chain(const std::array<Stage, kStages>& stages, Cycles credit_delay)
      : stages_(stages), credit_delay_(credit_delay) {}

  [[nodiscard]] Cycles latency() const;
  // Whether each stage can run at full rate, and all wavelets are data that has come to rest.
  [[nodiscard]] bool can_join(Cycles now) const;

  // Makes the last queue stand for all. Returns how many of its wavelets have yet to cross the
  // link.
  int join(std::vector<Slot>& scratch) const;
  // Puts each wavelet where stepping would have it. `next_turns` is, for each stage but the last,
  // the first cycle in which its router has yet to act. Returns the same as join().
  int split(Engine& engine, std::array<Cycles, kStages - 1> next_turns,
            std::vector<Slot>& scratch) const;

 private:
  [[nodiscard]] Queue& last() const { return *stages_.back().queue; }

  std::array<Stage, kStages> stages_;
  Cycles credit_delay_;
};

}  // namespace wafersim

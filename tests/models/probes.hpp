// Senders and receivers for watching a small mesh cycle by cycle.
#pragma once

#include "tests/rig.hpp"

namespace wafersim {

// The wavelets that a data task got, and the cycles in which they reached its queue. It takes one
// in every cycle.
struct Arrivals {
  std::vector<Word> words;
  std::vector<std::int64_t> cycles;
};

inline void listen(Rig& rig, Coord at, Color color, Arrivals& arrivals,
                   std::optional<QueueId> queue = {}) {
  rig.program(at).bind_data_task(color, queue, [&arrivals](Pe& pe, Word word) -> Task {
    arrivals.words.push_back(word);
    arrivals.cycles.push_back((pe.true_time() - pe.costs().task_switch).count());
    return {};
  });
}

// A PE that sends some data and control wavelets, the first in cycle 1 + `delay` and then one in
// every cycle, as far as the fabric lets it.
class Script {
 public:
  Script& send(Color color, const std::vector<Word>& words) {
    for (const Word word : words) {
      steps_.push_back({Op::kMov32, FabricOut{color, kQueue, 1}, Scalar{word}});
    }
    return *this;
  }
  Script& control(Color color, ControlWord word) {
    steps_.push_back({Op::kMov32, FabricOut{color, kQueue, 1, true}, Scalar{word.word()}});
    return *this;
  }
  void run_on(Rig& rig, Coord at, Cycles delay = {}) const {
    rig.start_with(at, [steps = steps_, delay](Pe& pe) -> Task {
      co_await pe.spend(delay);
      for (const Instruction& step : steps) {
        co_await pe.run(step);
      }
    });
  }

 private:
  static constexpr QueueId kQueue{2};
  std::vector<Instruction> steps_;
};

// `count` cycles from `first` on, `step` apart.
inline std::vector<std::int64_t> every(std::int64_t step, std::int64_t first, int count) {
  std::vector<std::int64_t> cycles(static_cast<std::size_t>(count));
  std::ranges::generate(cycles, [&] { return std::exchange(first, first + step); });
  return cycles;
}

// The first word is computed in cycle 1, is in its output queue a cycle later, and then crosses
// two ramps of 2 cycles and the links between.
constexpr std::int64_t first_arrival(std::int64_t hops, std::int64_t hop_latency = 1) {
  return 1 + 1 + 2 + (hops * hop_latency) + 2;
}

}  // namespace wafersim

// The terms of a synthetic load, and what its sources and sinks count.
#pragma once

#include <cstdint>
#include <vector>

#include "models/fabric/router.hpp"

namespace wafersim::traffic {

struct Load {
  static constexpr int kShortestBesideGliding = 128;

  int message_words = 4;
  // Words per PE per cycle.
  double rate = 0.1;
  // Messages arise before this cycle. Sources give up on their backlog at twice that.
  Cycles window{2000};

  // Words that can glide are quicker so, unless their message is long.
  [[nodiscard]] bool sends_trains(const Engine& engine) const {
    return engine.shortcuts &&
           message_words >= (engine.glides ? kShortestBesideGliding : Trains::kShortest);
  }
  [[nodiscard]] bool moves_in_bursts(const Engine& engine) const {
    return engine.glides && !sends_trains(engine);
  }
};

// The most that a source sends in one step.
inline constexpr int kBurstWords = std::tuple_size_v<Router::Convoy>;

// A message's first word is the cycle of its creation, and the others follow from it.
constexpr Word message_word(Word first, std::int64_t index) {
  return first + (static_cast<Word>(index) * 0x9e37'79b9U);
}

// Changes if a flow's messages are lost, repeated or reordered.
constexpr Word chain_digest(Word digest, Word first) { return (digest * 31U) + first + 1U; }

struct Tally {
  // Words that an unhindered ramp would have sent within the window, and those that arrived as soon
  // after it as an empty fabric allows.
  std::int64_t offered = 0;
  std::int64_t accepted = 0;
  std::int64_t sources_at_work = 0;
  std::int64_t messages_under_way = 0;
  // Sinks can count a message a little before this.
  Cycles last_arrival{-1};
  std::int64_t wrong_words = 0;
  // By latency in cycles.
  std::vector<std::int64_t> messages;
};

}  // namespace wafersim::traffic

#include "models/fabric/chain.hpp"

#include <algorithm>

namespace wafersim {
namespace {

// When each word of a joined chain passes each stage. Word 0 is the front one, and those before it
// have been popped. Whatever the ring has forgotten was too long ago to hold anything up.
class Passage {
 public:
  Passage(std::span<const Chain::Stage> stages, std::span<const Slot> ring, Cycles credit_delay)
      : stages_(stages), ring_(ring), credit_delay_(credit_delay) {}

  // A word leaves a stage once it has got there, and the room that a pop has made has too.
  [[nodiscard]] Cycles leaves(std::size_t stage, int word) const {
    Cycles unhindered = word >= 0 ? slot(word).arrival() : Cycles{};
    int blocker = word;
    for (const Chain::Stage& later : stages_.subspan(stage + 1)) {
      unhindered -= later.latency;
      blocker -= later.capacity;
    }
    if (blocker >= 0) {
      return kNever;
    }
    // The ring has the time at which that room reaches the sender.
    const bool remembered = -blocker <= std::ssize(ring_) && !slot(blocker).full();
    const Cycles room = remembered ? slot(blocker).credit() : Cycles{};
    return std::max(
        {Cycles{}, unhindered, room - (credit_delay_ * static_cast<std::int64_t>(stage + 1))});
  }

 private:
  [[nodiscard]] const Slot& slot(int word) const {
    return ring_[static_cast<std::size_t>(word >= 0 ? word : word + std::ssize(ring_))];
  }

  std::span<const Chain::Stage> stages_;
  std::span<const Slot> ring_;
  Cycles credit_delay_;
};

}  // namespace

Cycles Chain::latency() const {
  Cycles sum;
  for (const Stage& stage : stages_) {
    sum += stage.latency;
  }
  return sum;
}

bool Chain::can_join(Cycles now) const {
  bool holds_words = false;
  for (const auto& [queue, capacity, latency, ports] : stages_) {
    if (queue->has_beats() || Cycles{capacity} < latency + credit_delay_ ||
        !queue->is_at_rest(now)) {
      return false;
    }
    const int size = queue->size(now);
    if (holds_words && size < capacity) {
      return false;
    }
    holds_words = size > 0;
    for (int i = 0; i < size; ++i) {
      if (const Slot& slot = queue->slot(i);
          !slot.wavelet.is_plain() || slot.wavelet.ports() != ports || slot.arrival() > now) {
        return false;
      }
    }
  }
  return true;
}

int Chain::join(std::vector<Slot>& scratch) const {
  scratch.clear();
  int capacity = 0;
  int uncrossed = 0;
  for (std::size_t stage = kStages; stage-- > 0;) {
    Queue& queue = *stages_[stage].queue;
    const int size = queue.size({});
    for (int i = 0; i < size; ++i) {
      scratch.push_back(Slot::holding(queue.slot(i).wavelet.bound_for(stages_[0].ports), {}));
    }
    uncrossed += stage < kBeyondLink ? size : 0;
    capacity += queue.capacity();
    queue.reset(queue.capacity(), credit_delay_);
  }
  last().reset(capacity, credit_delay_ * kStages);
  last().restore(scratch);
  return uncrossed;
}

int Chain::split(Engine& engine, std::array<Cycles, kStages - 1> next_turns,
                 std::vector<Slot>& scratch) const {
  const Cycles now = std::ranges::min(next_turns);
  const int words = last().size(now);
  const auto places = static_cast<std::size_t>(last().capacity());
  const bool unused = words == 0 && last().is_at_rest(now);
  scratch.clear();
  for (std::size_t i = 0; i < places && !unused; ++i) {
    scratch.push_back(last().slot(static_cast<int>(i)));
  }
  last().reset(stages_.back().capacity, credit_delay_);
  if (unused) {
    return 0;
  }

  // The joined ring comes first, and then room for the ring of one stage.
  scratch.resize(2 * places);
  const Passage passage(stages_, std::span{scratch}.first(places), credit_delay_);
  const auto has_left = [&](std::size_t stage, int word) {
    return passage.leaves(stage, word) < next_turns[stage];
  };
  int crossed = 0;
  int first = 0;
  for (std::size_t stage = kStages; stage-- > 0;) {
    const auto& [queue, capacity, latency, ports] = stages_[stage];
    const std::span ring = std::span{scratch}.subspan(places, static_cast<std::size_t>(capacity));
    int end = first;
    for (; end < words && (stage == 0 || has_left(stage - 1, end)); ++end) {
      const Slot& joined = scratch[static_cast<std::size_t>(end)];
      const Cycles entered = stage == 0 ? std::max(joined.arrival() - this->latency(), Cycles{})
                                        : passage.leaves(stage - 1, end);
      engine.note_movement(entered);
      ring[static_cast<std::size_t>(end - first)] =
          Slot::holding(joined.wavelet.bound_for(ports), entered + latency);
    }
    // The empty places are those of the words that left last.
    int word = end - capacity;
    for (Slot& place : ring.subspan(static_cast<std::size_t>(end - first))) {
      place.vacate(passage.leaves(stage, word++) + credit_delay_);
    }
    queue->restore(ring);
    crossed = stage == kBeyondLink ? end : crossed;
    first = end;
  }
  return words - crossed;
}

}  // namespace wafersim

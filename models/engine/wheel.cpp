#include "models/engine/wheel.hpp"

#include <algorithm>

namespace wafersim {
namespace {

constexpr std::size_t words_for(std::size_t bits) { return (bits + 63) / 64; }

}  // namespace

Wheel::Wheel(std::size_t actors)
    : middle_words_(words_for(words_for(actors))),
      top_words_(words_for(middle_words_)),
      spoke_words_(top_words_ + middle_words_ + words_for(actors)),
      marks_(spoke_words_ * kSpokes) {
  for (std::size_t spoke = 0; spoke < leaves_.size(); ++spoke) {
    leaves_[spoke] = &marks_[(spoke * spoke_words_) + top_words_ + middle_words_];
  }
}

void Wheel::mark_leaf(std::size_t leaf, std::size_t spoke) {
  Bits* const top = &marks_[spoke * spoke_words_];
  const std::size_t middle = leaf / kWordBits;
  top[top_words_ + middle] |= bit(leaf % kWordBits);
  top[middle / kWordBits] |= bit(middle % kWordBits);
  loaded_[spoke / kWordBits] |= bit(spoke % kWordBits);
}

Cycles Wheel::next_due() const {
  const Cycles deferred = epochs_.empty() ? kNever : epochs_.begin()->second.first;
  for (std::int64_t ahead = 0; ahead < kSpokes;) {
    const std::size_t spoke = spoke_of(now_ + Cycles{ahead});
    if (const Bits loaded = loaded_[spoke / kWordBits] >> (spoke % kWordBits); loaded != 0) {
      return std::min(deferred, now_ + Cycles{ahead + std::countr_zero(loaded)});
    }
    ahead += static_cast<std::int64_t>(kWordBits - (spoke % kWordBits));
  }
  return deferred;
}

void Wheel::defer(ActorId actor, Cycles when) {
  Epoch& epoch = epochs_[when.count() / kEpochCycles];
  epoch.first = std::min(epoch.first, when);
  epoch.wakeups.push_back({actor, static_cast<std::uint32_t>(when.count() % kEpochCycles)});
}

void Wheel::turn_to(Cycles cycle) {
  now_ = cycle;
  spokes_end_ = cycle + Cycles{kSpokes};
  load_spokes(cycle);
}

Cycles Wheel::first_due(Cycles first, Cycles end, ActorId lowest) {
  turn_to(first);
  load_spokes(end - 1_cycles);
  const auto id = static_cast<std::size_t>(lowest);
  const std::size_t leaf_words = spoke_words_ - top_words_ - middle_words_;
  for (Cycles cycle = first; cycle < end; cycle += 1_cycles) {
    const Bits* leaves = leaves_of(cycle);
    if ((leaves[id / kWordBits] >> (id % kWordBits)) != 0 ||
        std::any_of(leaves + (id / kWordBits) + 1, leaves + leaf_words, std::identity{})) {
      return cycle;
    }
  }
  return end;
}

void Wheel::open_window(Cycles first, Cycles end) {
  turn_to(first);
  load_spokes(end - 1_cycles);
  window_end_ = end;
}

void Wheel::close_window() {
  for (Cycles cycle = spokes_end_ - Cycles{kSpokes}; cycle < window_end_; cycle += 1_cycles) {
    const std::size_t spoke = spoke_of(cycle);
    std::fill_n(&marks_[spoke * spoke_words_], top_words_ + middle_words_, 0);
    loaded_[spoke / kWordBits] &= ~bit(spoke % kWordBits);
  }
  now_ = window_end_ - 1_cycles;
  spokes_end_ = now_ + Cycles{kSpokes};
}

void Wheel::load_spokes(Cycles last) {
  while (!epochs_.empty() && epochs_.begin()->first <= last.count() / kEpochCycles) {
    const auto node = epochs_.extract(epochs_.begin());
    for (const Wakeup& wakeup : node.mapped().wakeups) {
      mark(wakeup.actor, Cycles{(node.key() * kEpochCycles) + wakeup.cycle_in_epoch});
    }
  }
}

}  // namespace wafersim

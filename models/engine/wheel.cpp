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
      marks_(spoke_words_ * kSpokes) {}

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
  while (!epochs_.empty() && epochs_.begin()->first <= cycle.count() / kEpochCycles) {
    const auto node = epochs_.extract(epochs_.begin());
    for (const Wakeup& wakeup : node.mapped().wakeups) {
      mark(wakeup.actor, Cycles{(node.key() * kEpochCycles) + wakeup.cycle_in_epoch});
    }
  }
}

}  // namespace wafersim

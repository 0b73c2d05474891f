#include "models/engine/wheel.hpp"

#include <algorithm>

#include "models/engine/arena.hpp"
#include "models/engine/prefetch.hpp"

namespace wafersim {
namespace {

constexpr std::size_t words_for(std::size_t bits) { return (bits + 63) / 64; }

}  // namespace

Wheel::Wheel(std::size_t actors)
    : middle_words_(words_for(words_for(actors))),
      top_words_(words_for(middle_words_)),
      awake_(actors, &large_block_resource()),
      leaves_(words_for(actors) * kLeafPitch, &large_block_resource()),
      summaries_((top_words_ + middle_words_) * kSpokes) {}

void Wheel::mark_middle(std::size_t middle, Cycles when) {
  const std::size_t spoke = spoke_of(when);
  soonest_ = std::min(soonest_, when);
  top_of(spoke)[middle / kWordBits] |= bit(middle % kWordBits);
  loaded_[spoke / kWordBits] |= bit(spoke % kWordBits);
}

Cycles Wheel::next_on_spokes() const {
  for (std::int64_t ahead = 0; ahead < kSpokes;) {
    const std::size_t spoke = spoke_of(now_ + Cycles{ahead});
    if (const Bits loaded = loaded_[spoke / kWordBits] >> (spoke % kWordBits); loaded != 0) {
      return now_ + Cycles{ahead + std::countr_zero(loaded)};
    }
    ahead += static_cast<std::int64_t>(kWordBits - (spoke % kWordBits));
  }
  return kNever;
}

void Wheel::defer(ActorId actor, Cycles when) {
  const std::int64_t number = when.count() / kEpochCycles;
  auto*& entry = recent_[static_cast<std::size_t>(number) % recent_.size()];
  if (entry == nullptr || entry->first != number) {
    entry = &*epochs_.try_emplace(number).first;
  }
  Epoch& epoch = entry->second;
  epoch.first = std::min(epoch.first, when);
  first_deferred_ = std::min(first_deferred_, when);
  soonest_ = std::min(soonest_, when);
  epoch.wakeups.push_back({actor, static_cast<std::uint32_t>(when.count() % kEpochCycles)});
}

Cycles Wheel::first_due(Cycles first, Cycles end, ActorId lowest) {
  turn_to(first);
  load_spokes(end - 1_cycles);
  const auto id = static_cast<std::size_t>(lowest);
  for (std::size_t leaf = id / kWordBits; leaf < words_for(awake_.size()); ++leaf) {
    const Bits actors = leaf == id / kWordBits ? ~lowest_bits(id % kWordBits) : ~Bits{0};
    for (Cycles cycle = first; cycle < end; cycle += 1_cycles) {
      end = (leaf_at(leaf, cycle) & actors) != 0 ? cycle : end;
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
    std::fill_n(top_of(spoke), top_words_ + middle_words_, 0);
    loaded_[spoke / kWordBits] &= ~bit(spoke % kWordBits);
  }
  now_ = window_end_ - 1_cycles;
  spokes_end_ = now_ + Cycles{kSpokes};
}

void Wheel::list_due(Cycles cycle, std::vector<ActorId>& actors) {
  turn_to(cycle);
  actors.clear();
  const Bits* const top = top_of(spoke_of(cycle));
  const Bits* const middle = top + top_words_;
  for (std::size_t t = 0; t < top_words_; ++t) {
    for (const unsigned m : EachBit{top[t]}) {
      for (const unsigned l : EachBit{middle[(t * kWordBits) + m]}) {
        const std::size_t leaf = (((t * kWordBits) + m) * kWordBits) + l;
        for (const unsigned place : EachBit{leaf_at(leaf, cycle)}) {
          actors.push_back(static_cast<ActorId>((leaf * kWordBits) + place));
        }
      }
    }
  }
}

std::vector<Wheel::Due> Wheel::take_all() {
  window_end_ = frontier();
  std::vector<Due> all;
  for (Cycles cycle = next_due(); cycle != kNever; cycle = next_due()) {
    run(cycle, [&](Batch batch) {
      step_each(batch, [&](ActorId actor, Cycles when) {
        all.push_back({actor, when});
        return kNever;
      });
    });
  }
  now_ = window_end_ - 1_cycles;
  return all;
}

void Wheel::start_over(Cycles now, std::span<const Due> due) {
  turn_to(now);
  for (const auto& [actor, when] : due) {
    wake(actor, when);
  }
}

void Wheel::go_back(std::span<const Due> due) {
  window_end_ = {};
  start_over(std::ranges::min(due, {}, &Due::when).when, due);
}

void Wheel::load_spokes(Cycles last) {
  while (!epochs_.empty() && epochs_.begin()->first <= last.count() / kEpochCycles) {
    const auto node = epochs_.extract(epochs_.begin());
    recent_[static_cast<std::size_t>(node.key()) % recent_.size()] = nullptr;
    const std::vector<Wakeup>& wakeups = node.mapped().wakeups;
    const auto cycle_of = [&](Wakeup wakeup) {
      return Cycles{(node.key() * kEpochCycles) + wakeup.cycle_in_epoch};
    };
    for (std::size_t i = 0; i < wakeups.size(); ++i) {
      constexpr std::size_t kAhead = 16;
      const Wakeup later = wakeups[std::min(i + kAhead, wakeups.size() - 1)];
      prefetch(&leaf_at(static_cast<std::size_t>(later.actor) / kWordBits, cycle_of(later)));
      mark(wakeups[i].actor, cycle_of(wakeups[i]));
    }
  }
  first_deferred_ = epochs_.empty() ? kNever : epochs_.begin()->second.first;
}

}  // namespace wafersim

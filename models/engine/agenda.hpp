// Which of a few hundred actors are due in each of the next cycles, where their order within a
// cycle does not matter. Unlike the wheel it holds each actor once, and finds one without a search.
#pragma once

#include <algorithm>
#include <array>

#include "base/units.hpp"

namespace wafersim {

class Agenda {
 public:
  // It holds the cycles from now up to this many ahead.
  static constexpr Cycles kReach{2048};

  // A base for the actors. They lie in rings, one for each cycle.
  class Entry {
   public:
    Entry() = default;
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() = default;

   private:
    friend class Agenda;

    Entry* previous_ = this;
    Entry* next_ = this;
  };

  // To a cycle within reach.
  [[gnu::always_inline]] void move(Entry& entry, Cycles when) {
    unlink(entry);
    Entry& ring = rings_[place_of(when)];
    entry.previous_ = ring.previous_;
    entry.next_ = &ring;
    ring.previous_->next_ = &entry;
    ring.previous_ = &entry;
  }
  [[gnu::always_inline]] static void remove(Entry& entry) {
    unlink(entry);
    entry.previous_ = entry.next_ = &entry;
  }

  // For a cycle in which somebody is due.
  [[nodiscard, gnu::always_inline]] Entry& first(Cycles cycle) {
    return *rings_[place_of(cycle)].next_;
  }
  // The first cycle from `now` on in which somebody is due, or else `latest`.
  [[nodiscard, gnu::always_inline]] Cycles next_due(Cycles now, Cycles latest) const {
    const Cycles end = std::min(latest, now + kReach);
    for (Cycles cycle = now; cycle < end; cycle += 1_cycles) {
      if (const Entry& ring = rings_[place_of(cycle)]; ring.next_ != &ring) {
        return cycle;
      }
    }
    return latest;
  }

 private:
  [[gnu::always_inline]] static void unlink(Entry& entry) {
    entry.previous_->next_ = entry.next_;
    entry.next_->previous_ = entry.previous_;
  }
  static std::size_t place_of(Cycles cycle) {
    return static_cast<std::size_t>(cycle.count()) % kReach.count();
  }

  std::array<Entry, kReach.count()> rings_;
};

}  // namespace wafersim

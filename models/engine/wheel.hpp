// The cycle wheel: which routers, PEs and memcpy rows are due in which cycle. Those due together
// run in the order of their ids, however and however often they were woken.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdlib>
#include <map>
#include <memory>
#include <vector>

#include "base/units.hpp"
#include "models/engine/bits.hpp"

namespace wafersim {

enum class ActorId : std::uint32_t {};

class Wheel {
 public:
  explicit Wheel(std::size_t actors);
  Wheel(const Wheel&) = delete;
  Wheel& operator=(const Wheel&) = delete;
  ~Wheel() = default;

  // The cycle being run, or the last one run.
  [[nodiscard]] Cycles now() const { return now_; }
  // The first cycle that no actor has run or is about to run.
  [[nodiscard]] Cycles frontier() const { return std::max(now_ + 1_cycles, window_end_); }
  // kNever if nothing is due.
  [[nodiscard]] Cycles next_due() const;

  // Waking at kNever does nothing. Within the current cycle only a higher id can be woken.
  [[gnu::always_inline]] void wake(ActorId actor, Cycles when) {
    assert(when >= now_);
    if (when < spokes_end_) [[likely]] {
      mark(actor, when);
    } else if (when < kNever) {
      defer(actor, when);
    }
  }

  // Moves to `cycle`, which must be next_due(), and calls `step` with each actor due then.
  template <class Step>
  void run(Cycles cycle, Step step) {
    turn_to(cycle);
    const std::size_t spoke = spoke_of(cycle);
    Bits* const top = &marks_[spoke * spoke_words_];
    Bits* const middle = top + top_words_;
    Bits* const leaves = middle + middle_words_;
    for (std::size_t t = 0; t < top_words_; ++t) {
      while (top[t] != 0) {
        const std::size_t m = (t * kWordBits) + *EachBit{top[t]};
        while (middle[m] != 0) {
          const std::size_t leaf = (m * kWordBits) + *EachBit{middle[m]};
          while (leaves[leaf] != 0) {
            const auto actor = static_cast<ActorId>((leaf * kWordBits) + *EachBit{leaves[leaf]});
            leaves[leaf] &= leaves[leaf] - 1;
            step(actor);
          }
          middle[m] &= middle[m] - 1;
        }
        top[t] &= top[t] - 1;
      }
    }
    loaded_[spoke / kWordBits] &= ~bit(spoke % kWordBits);
  }

  // Within a window of at most kSpokes / 2 cycles, ranges of actors can be run in any order.
  void open_window(Cycles first, Cycles end);
  template <class Step>
  void run_range(Cycles cycle, ActorId first, ActorId end, Step step) {
    now_ = cycle;
    Bits* const leaves = leaves_of(cycle);
    const auto stop = static_cast<std::size_t>(end);
    for (auto id = static_cast<std::size_t>(first); id < stop;) {
      const std::size_t leaf = id / kWordBits;
      const std::size_t count = std::min(stop, (leaf + 1) * kWordBits) - id;
      const Bits range = (~Bits{0} >> (kWordBits - count)) << (id % kWordBits);
      for (Bits due = leaves[leaf] & range; due != 0; due = leaves[leaf] & range) {
        leaves[leaf] &= ~bit(*EachBit{due});
        step(static_cast<ActorId>((leaf * kWordBits) + *EachBit{due}));
      }
      id += count;
    }
  }
  // All that was due in the window must have been run.
  void close_window();
  // The first cycle from `first` up to `end` in which an actor from `lowest` on is due, or `end`.
  Cycles first_due(Cycles first, Cycles end, ActorId lowest);

 private:
  static constexpr std::size_t kWordBits = 64;
  // Cycles this near have a spoke: a three-level bitmap of the actors due.
  static constexpr std::int64_t kSpokes = 256;
  // Later wake-ups wait in lists, each covering this many cycles.
  static constexpr std::int64_t kEpochCycles = kSpokes / 2;

  struct Wakeup {
    ActorId actor;
    std::uint32_t cycle_in_epoch;
  };
  struct Epoch {
    Cycles first = kNever;
    std::vector<Wakeup> wakeups;
  };

  static std::size_t spoke_of(Cycles cycle) {
    return static_cast<std::size_t>(cycle.count()) % kSpokes;
  }

  Bits* leaves_of(Cycles cycle) { return leaves_[spoke_of(cycle)]; }

  [[gnu::always_inline]] void mark(ActorId actor, Cycles when) {
    const auto id = static_cast<std::size_t>(actor);
    Bits& word = leaves_of(when)[id / kWordBits];
    if (word == 0) [[unlikely]] {
      mark_leaf(id / kWordBits, spoke_of(when));
    }
    word |= bit(id % kWordBits);
  }

  void mark_leaf(std::size_t leaf, std::size_t spoke);
  void defer(ActorId actor, Cycles when);
  void turn_to(Cycles cycle);
  void load_spokes(Cycles last);

  Cycles now_;
  // The spokes hold the kSpokes cycles before this one.
  Cycles spokes_end_{kSpokes};
  Cycles window_end_;
  std::size_t middle_words_;
  std::size_t top_words_;
  std::size_t spoke_words_;
  std::vector<Bits> marks_;
  std::array<Bits*, kSpokes> leaves_{};
  std::array<Bits, kSpokes / kWordBits> loaded_{};
  std::map<std::int64_t, Epoch> epochs_;
};

}  // namespace wafersim

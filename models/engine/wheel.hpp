// The cycle wheel: which routers, PEs and memcpy rows are due in which cycle. Those due together
// run in the order of their ids, however and however often they were woken.
#pragma once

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

  // The cycle being run, or the last one run.
  [[nodiscard]] Cycles now() const { return now_; }
  // kNever if nothing is due.
  [[nodiscard]] Cycles next_due() const;

  // Waking at kNever does nothing. Within the current cycle only a higher id can be woken.
  void wake(ActorId actor, Cycles when) {
    assert(when >= now_);
    if ((when - now_).count() < kSpokes) [[likely]] {
      mark(actor, when);
    } else if (when < kNever) {
      defer(actor, when);
    }
  }

  // Moves to `cycle`, which must be next_due(), and calls `step` with each actor due then. If
  // `step` throws, another call goes on with the rest.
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

  void mark(ActorId actor, Cycles when) {
    const std::size_t spoke = spoke_of(when);
    Bits* const top = &marks_[spoke * spoke_words_];
    const auto id = static_cast<std::size_t>(actor);
    const std::size_t leaf = id / kWordBits;
    Bits& word = top[top_words_ + middle_words_ + leaf];
    if (word == 0) {
      const std::size_t m = leaf / kWordBits;
      top[top_words_ + m] |= bit(leaf % kWordBits);
      top[m / kWordBits] |= bit(m % kWordBits);
      loaded_[spoke / kWordBits] |= bit(spoke % kWordBits);
    }
    word |= bit(id % kWordBits);
  }

  void defer(ActorId actor, Cycles when);
  void turn_to(Cycles cycle);

  Cycles now_;
  std::size_t middle_words_;
  std::size_t top_words_;
  std::size_t spoke_words_;
  std::vector<Bits> marks_;
  std::array<Bits, kSpokes / kWordBits> loaded_{};
  std::map<std::int64_t, Epoch> epochs_;
};

}  // namespace wafersim

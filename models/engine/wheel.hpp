// The cycle wheel: which routers, PEs and memcpy rows are due in which cycle. Those due together
// run in the order of their ids, however and however often they were woken.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdlib>
#include <map>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

#include "base/units.hpp"
#include "models/engine/bits.hpp"

namespace wafersim {

enum class ActorId : std::uint32_t {};

// One of an actor's lanes, threads or queues, by its bit in Wheel::awake().
struct Waiter {
  ActorId actor{};
  unsigned bit = 0;
};

// What a queue wakes its two sides through: the wheel, or what stands in for it.
template <class T>
concept Waker = requires(T waker) { waker.wake(ActorId{}, Bits{}, Cycles{}); };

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
  [[nodiscard]] Cycles next_due() const {
    const std::size_t spoke = spoke_of(now_);
    const Bits soon = loaded_[spoke / kWordBits] >> (spoke % kWordBits);
    return std::min(first_deferred_, soon != 0 ? now_ + Cycles{*EachBit{soon}} : next_on_spokes());
  }

  // No later than next_due(), and quicker to ask. It is exact after recount().
  [[nodiscard]] Cycles soonest() const { return soonest_; }
  void recount() { soonest_ = next_due(); }

  // Waking at kNever does nothing. Within the current cycle only a higher id can be woken.
  [[gnu::always_inline]] void wake(ActorId actor, Cycles when) {
    assert(when >= now_);
    if (when < spokes_end_) [[likely]] {
      mark(actor, when);
    } else if (when < kNever) {
      defer(actor, when);
    }
  }

  // The same, for the rare cases of a hot loop.
  [[gnu::noinline]] void wake_rarely(ActorId actor, Cycles when) { wake(actor, when); }

  // The parts of an actor that may be able to move. The actor clears the bit of one that can only
  // wait, and whatever it waits for sets it again.
  [[nodiscard]] Bits& awake(ActorId actor) { return awake_[static_cast<std::size_t>(actor)]; }
  [[gnu::always_inline]] void wake(ActorId actor, Bits parts, Cycles when) {
    awake(actor) |= parts;
    wake(actor, when);
  }

  // Some neighboring actors, of which one at least is due now.
  struct Batch {
    std::size_t leaf;
    Bits range;

    [[nodiscard]] ActorId actor(std::size_t place) const {
      return static_cast<ActorId>((leaf * kWordBits) + place);
    }
    // The first id after them.
    [[nodiscard]] ActorId end() const { return actor(kWordBits); }
  };
  [[nodiscard]] Bits due_in(Batch batch) { return leaf_at(batch.leaf, now_) & batch.range; }
  void cancel(Batch batch, unsigned place) { leaf_at(batch.leaf, now_) &= ~bit(place); }
  // Calls `step` with each of them that is due. That returns when to wake the actor again, which is
  // in the next cycle at the earliest. Returns how many were due at first.
  template <class Step>
  [[gnu::always_inline]] int step_each(Batch batch, Step step) {
    const Cycles now = now_;
    Bits& word = leaf_at(batch.leaf, now);
    const int count = std::popcount(word & batch.range);
    Bits again = 0;
    for (Bits due = word & batch.range; due != 0; due = word & batch.range) {
      const ActorId actor = batch.actor(*EachBit{due});
      const Bits own = due & -due;
      word ^= own;
      const Cycles when = step(actor, now);
      // The next cycle and never are both common, so no branch tells them apart.
      again |= own & -static_cast<Bits>(when <= now + 1_cycles);
      if (const Cycles later = now + 2_cycles;
          static_cast<Bits>((when - later).count()) < static_cast<Bits>((kNever - later).count())) {
        wake(actor, when);
      }
    }
    if (again != 0) {
      mark(batch.leaf, again, now + 1_cycles);
    }
    return count;
  }

  // Moves to `cycle`, which must be no later than next_due().
  void turn_to(Cycles cycle) {
    now_ = cycle;
    spokes_end_ = cycle + Cycles{kSpokes};
    if (const Cycles last_of_epoch{cycle.count() | (kEpochCycles - 1)};
        first_deferred_ <= last_of_epoch) {
      load_spokes(cycle);
    }
  }
  // For an actor that runs ahead. Nothing but waking is allowed until it has been set back.
  void set_now(Cycles cycle) { now_ = cycle; }
  // Moves to `cycle`, which must be next_due(). `serve` passes each batch on to step_each().
  template <class Serve>
  void run(Cycles cycle, Serve serve) {
    turn_to(cycle);
    const std::size_t spoke = spoke_of(cycle);
    Bits* const top = top_of(spoke);
    Bits* const middle = top + top_words_;
    for (std::size_t t = 0; t < top_words_; ++t) {
      while (top[t] != 0) {
        const std::size_t m = (t * kWordBits) + *EachBit{top[t]};
        while (middle[m] != 0) {
          serve(Batch{(m * kWordBits) + *EachBit{middle[m]}, ~Bits{0}});
          middle[m] &= middle[m] - 1;
        }
        top[t] &= top[t] - 1;
      }
    }
    loaded_[spoke / kWordBits] &= ~bit(spoke % kWordBits);
  }

  // Lists the actors that are due in `cycle`, which must be next_due(), in their order.
  void list_due(Cycles cycle, std::vector<ActorId>& actors);

  struct Due {
    ActorId actor{};
    Cycles when;
  };
  // Empties the wheel.
  std::vector<Due> take_all();
  // Sets an empty wheel to any cycle, and wakes `due`. The frontier stays where it has been.
  void start_over(Cycles now, std::span<const Due> due);
  // The same from the first of `due`, which must not be empty, and the frontier goes back too.
  void go_back(std::span<const Due> due);

  // Within a window of at most kSpokes / 2 cycles, ranges of actors can be run in any order.
  void open_window(Cycles first, Cycles end);
  template <class Serve>
  void run_range(Cycles cycle, ActorId first, ActorId end, Serve serve) {
    now_ = cycle;
    const auto stop = static_cast<std::size_t>(end);
    for (auto id = static_cast<std::size_t>(first); id < stop;) {
      const std::size_t leaf = id / kWordBits;
      const std::size_t count = std::min(stop, (leaf + 1) * kWordBits) - id;
      const Bits range = (~Bits{0} >> (kWordBits - count)) << (id % kWordBits);
      if ((leaf_at(leaf, cycle) & range) != 0) {
        serve(Batch{leaf, range});
      }
      id += count;
    }
  }
  // False only if none of these actors is due then. It looks at the top level alone.
  [[nodiscard]] bool may_be_due(Cycles cycle, ActorId first, ActorId last) {
    constexpr std::size_t kActorsPerBit = kWordBits * kWordBits;
    const Bits* const top = top_of(spoke_of(cycle));
    for (std::size_t m = static_cast<std::size_t>(first) / kActorsPerBit;
         m <= static_cast<std::size_t>(last) / kActorsPerBit; ++m) {
      if ((top[m / kWordBits] & bit(m % kWordBits)) != 0) {
        return true;
      }
    }
    return false;
  }
  // All that was due in the window must have been run.
  void close_window();
  // The first cycle from `first` up to `end` in which an actor from `lowest` on is due, or `end`.
  Cycles first_due(Cycles first, Cycles end, ActorId lowest);

 private:
  static constexpr std::size_t kWordBits = 64;
  // Cycles this near have a spoke: a three-level bitmap of the actors due.
  static constexpr std::int64_t kSpokes = 256;
  // The spokes of one leaf lie together, since an actor that is due is soon due again. One more
  // cache line keeps the leaves of a cycle out of each other's cache sets.
  static constexpr std::size_t kLeafPitch = kSpokes + 8;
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

  Bits& leaf_at(std::size_t leaf, Cycles cycle) {
    return leaves_[(leaf * kLeafPitch) + spoke_of(cycle)];
  }
  // The middle level follows it.
  Bits* top_of(std::size_t spoke) { return &summaries_[spoke * (top_words_ + middle_words_)]; }

  [[gnu::always_inline]] void mark(ActorId actor, Cycles when) {
    const auto id = static_cast<std::size_t>(actor);
    mark(id / kWordBits, bit(id % kWordBits), when);
  }
  [[gnu::always_inline]] void mark(std::size_t leaf, Bits actors, Cycles when) {
    leaf_at(leaf, when) |= actors;
    Bits& above = top_of(spoke_of(when))[top_words_ + (leaf / kWordBits)];
    if (std::exchange(above, above | bit(leaf % kWordBits)) == 0) [[unlikely]] {
      mark_middle(leaf / kWordBits, when);
    }
  }

  [[gnu::noinline]] void mark_middle(std::size_t middle, Cycles when);
  [[gnu::noinline]] void defer(ActorId actor, Cycles when);
  [[nodiscard]] Cycles next_on_spokes() const;
  void load_spokes(Cycles last);

  Cycles now_;
  // The spokes hold the kSpokes cycles before this one.
  Cycles spokes_end_{kSpokes};
  Cycles window_end_;
  Cycles first_deferred_ = kNever;
  Cycles soonest_;
  std::size_t middle_words_;
  std::size_t top_words_;
  std::pmr::vector<Bits> awake_;
  std::pmr::vector<Bits> leaves_;
  std::vector<Bits> summaries_;
  std::array<Bits, kSpokes / kWordBits> loaded_{};
  std::map<std::int64_t, Epoch> epochs_;
  // The epochs last used, by their number modulo the size.
  std::array<std::pair<const std::int64_t, Epoch>*, 16> recent_{};
};

}  // namespace wafersim

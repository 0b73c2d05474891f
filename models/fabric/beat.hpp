// The arithmetic of leases. A beat is a promise to act once every period until further notice, and
// a forecast is when a queue will have wavelets, or room, if such promises are kept.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "base/units.hpp"
#include "models/fabric/wavelet.hpp"

namespace wafersim {

struct Beat {
  Cycles next = kNever;
  Cycles period;

  [[nodiscard]] constexpr bool active() const { return next != kNever; }
  [[nodiscard]] constexpr Cycles at(std::int64_t index) const { return next + (period * index); }
  [[nodiscard]] constexpr std::int64_t count_before(Cycles now) const {
    if (now <= next) {
      return 0;
    }
    return period == 1_cycles ? (now - next).count()
                              : ceil_div((now - next).count(), period.count());
  }
  bool operator==(const Beat&) const = default;
};

// One place in a queue: a wavelet and when it arrives, or else when the credit for the place does.
class Slot {
 public:
  // Empty, with its credit long since back.
  Slot() = default;
  static constexpr Slot holding(Wavelet wavelet, Cycles arrival) {
    return {arrival.count(), wavelet};
  }
  void vacate(Cycles credit) { stamp_ = credit.count() | kEmpty; }

  [[nodiscard]] bool full() const { return stamp_ < kEmpty; }
  // Later than kNever for an empty place.
  [[nodiscard]] Cycles arrival() const { return Cycles{stamp_}; }
  // Later than kNever for a full one.
  [[nodiscard]] Cycles credit() const { return Cycles{stamp_ ^ kEmpty}; }
  // Whichever of the two it has.
  [[nodiscard]] Cycles time() const { return Cycles{stamp_ & ~kEmpty}; }

  Wavelet wavelet;

 private:
  static constexpr std::int64_t kEmpty = kNever.count() + 1;

  constexpr Slot(std::int64_t stamp, Wavelet held) : wavelet(held), stamp_(stamp) {}

  std::int64_t stamp_ = kEmpty;
};

// The times of the next `listed` slots of a ring, and then those of `tail`.
struct Forecast {
  std::span<const Slot> ring;
  std::size_t first = 0;
  std::int64_t listed = 0;
  Beat tail;
  // The first `skipped` acts need nothing from this queue.
  std::int64_t skipped = 0;

  [[nodiscard, gnu::always_inline]] Cycles at(std::int64_t act) const {
    const std::int64_t index = act - skipped;
    if (index >= listed) {
      return tail.at(index - listed);
    }
    const std::size_t place = first + static_cast<std::size_t>(index);
    return ring[place < ring.size() ? place : place - ring.size()].time();
  }
};

inline constexpr std::int64_t kUnbounded = std::numeric_limits<std::int32_t>::max();

// For how many acts `beat` matches stepping, given that its first one does. Stepping acts as soon
// as all `needs` are met, so each act must have them met and be unable to come earlier: either
// because the actor is `self_paced` at this period, or because one need is met only just in time.
std::int64_t steady_acts(Beat beat, std::span<const Forecast> needs, bool self_paced);

// When to look again at a beat that is steady for `acts` acts. The act after them may come early.
constexpr Cycles review_time(Beat beat, std::int64_t acts) {
  return acts >= kUnbounded ? kNever : beat.at(acts - 1) + 1_cycles;
}

}  // namespace wafersim

// The timed channel between two actors: a ring of places with latency forward and credit backward.
// A wavelet holds its place from the moment it is sent. Nothing that one side does is visible to
// the other before the next cycle, so the order in which they act within a cycle does not matter.
//
// Either side may replace its single pushes or pops by a beat. Reading the queue settles it first,
// which writes the beats' past into the ring. Each side is woken whenever the other one departs
// from what it had promised, except that a beat which takes every cycle hears no good news.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "models/engine/engine.hpp"
#include "models/engine/prefetch.hpp"
#include "models/engine/recycled.hpp"
#include "models/fabric/beat.hpp"

namespace wafersim {

// Whether the caller of a push or pop has seen that the queue has no beats.
enum class Beats : std::uint8_t { kPossible, kNone };

// It takes memory for its places only when a producer first asks for room.
class Queue {
 public:
  // A consumer with this bit is not woken, and looks at the queue by itself.
  static constexpr unsigned kNobody = 0xff;

  Queue(const Engine& engine, int capacity, Waiter consumer);

  [[nodiscard]] int capacity() const { return (kEnd - first_) / kStride; }
  [[nodiscard]] Cycles credit_delay() const { return Cycles{credit_delay_}; }
  [[nodiscard]] int size(Cycles now) {
    settle(now);
    return stored();
  }

  // The consumer's side. When the front wavelet arrives or arrived; kNever if none is on its way.
  [[nodiscard, gnu::always_inline]] Cycles arrival(Cycles now) {
    return beats_ ? arrival_on_beat(now) : std::min(head().arrival(), kNever);
  }
  // Which part of the consumer a wavelet wakes.
  [[nodiscard]] unsigned consumer_part() const { return consumer_bit_; }
  void alert(unsigned part) { consumer_bit_ = static_cast<std::uint8_t>(part); }
  [[nodiscard]] Wavelet& front() { return at(head_).wavelet; }
  void replace_front(Wavelet wavelet, Cycles arrival) {
    at(head_) = Slot::holding(wavelet, arrival);
  }
  [[nodiscard]] const Slot& slot(int behind_front) const { return at(place(behind_front)); }
  template <Beats With = Beats::kPossible>
  [[gnu::always_inline]] void pop(Waker auto& wheel, Cycles now) {
    const Cycles credit = now + credit_delay();
    at(std::exchange(head_, after(head_))).vacate(credit);
    if (producer_bit_ != kNobody && (With == Beats::kNone || producer_can_hurry())) {
      wake_producer<With>(wheel, credit);
    }
  }

  // Without beats or trains: pops a wavelet in each cycle from `first` up to `end`, and passes its
  // word to `take`, until one is late. The first must not be. Returns the cycle after the last.
  template <class Take>
  [[gnu::always_inline]] Cycles pop_run(Waker auto& wheel, Cycles first, Cycles end, Take take) {
    const Cycles delay = credit_delay();
    Cycles now = first;
    Cursor cursor = cursor_at(head_);
    do {
      take(cursor.slot->wavelet.payload());
      cursor.slot->vacate(now + delay);
      cursor.advance();
      now += 1_cycles;
    } while (now < end && cursor.slot->arrival() <= now);
    head_ = cursor.place();
    if (producer_bit_ != kNobody) {
      wake_producer<Beats::kNone>(wheel, first + delay);
    }
    return now;
  }

  // The producer's side. When there is room; if that is not yet known, `producer` will be woken.
  template <Beats With = Beats::kPossible>
  [[nodiscard, gnu::always_inline]] Cycles room(Cycles now, Waiter producer) {
    if (With == Beats::kPossible) {
      settle(now);
    }
    if (!tail().full()) {
      return tail().credit();
    }
    if (!has_ring()) [[unlikely]] {
      restore({});
      return {};
    }
    await_room(producer);
    return With == Beats::kPossible && pops_on_beat() ? beats_->pop.next + credit_delay() : kNever;
  }
  void await_room(Waiter producer) {
    const bool alone = producer_bit_ == kNobody || producer_bit_ == producer.bit;
    producer_ = producer.actor;
    producer_bit_ = static_cast<std::uint8_t>(alone ? producer.bit : kEveryone);
  }
  template <Beats With = Beats::kPossible>
  [[gnu::always_inline]] void push(Waker auto& wheel, Wavelet wavelet, Cycles arrival) {
    const Place last = std::exchange(tail_, after(tail_));
    at(last) = Slot::holding(wavelet, arrival);
    if (With == Beats::kPossible && beats_ ? consumer_can_hurry() : last == head_) {
      wake_consumer(wheel, arrival);
    }
  }
  // The same as pop_run() for the wavelets that `give` returns, until there is no room.
  template <class Give>
  [[gnu::always_inline]] Cycles push_run(Waker auto& wheel, Cycles first, Cycles end,
                                         Cycles latency, Give give) {
    const bool was_empty = !head().full();
    Cycles now = first;
    Cursor cursor = cursor_at(tail_);
    do {
      *cursor.slot = Slot::holding(give(), now + latency);
      cursor.advance();
      now += 1_cycles;
    } while (now < end && cursor.slot->credit() <= now);
    tail_ = cursor.place();
    if (was_empty) {
      wake_consumer(wheel, first + latency);
    }
    return now;
  }
  // Without beats: whether there is known to be room in each of `length` cycles from `first`. There
  // must be that many places.
  [[nodiscard, gnu::always_inline]] bool has_room_for(Cycles length, Cycles first) const {
    Place where = tail_;
    for (Cycles offset; offset < length; offset += 1_cycles) {
      if (at(std::exchange(where, after(where))).credit() > first + offset) {
        return false;
      }
    }
    return true;
  }
  // For an empty queue: in each of those cycles a wavelet takes a place, and leaves it at once.
  [[gnu::always_inline]] void pass(Cycles length, Cycles first) {
    const Cycles credit = first + credit_delay();
    Place where = tail_;
    for (Cycles offset; offset < length; offset += 1_cycles) {
      at(std::exchange(where, after(where))).vacate(credit + offset);
    }
    head_ = tail_ = where;
  }
  // Whether an actor other than `producer` is waiting for room.
  [[nodiscard]] bool awaited_by_other(ActorId producer) const {
    return producer_bit_ != kNobody && !pushes_on_beat() && producer_ != producer;
  }
  void forget_waiting_producer() { producer_bit_ = pushes_on_beat() ? producer_bit_ : kNobody; }

  // Whether every wavelet has arrived, and every credit too.
  [[nodiscard]] bool is_at_rest(Cycles now) const;
  // Empties a queue that has no beats, and gives it new terms. Its producer is forgotten.
  void reset(int capacity, Cycles credit_delay);
  // Gives back the memory of an empty queue at rest, for the next that needs some.
  void trim(Cycles now);
  // Fills the ring of a queue that has none: the wavelets first, and then any empty places.
  void restore(std::span<const Slot> slots);

  void prefetch_ends() const {
    prefetch(&head());
    prefetch(&tail());
  }
  // Without a ring its head looks empty and its tail full.
  [[nodiscard]] bool has_ring() const { return ring_end_ != no_ring.end(); }
  // While neither side has a beat, the two ends of the ring are up to date without settling.
  [[nodiscard]] bool has_beats() const { return beats_ != nullptr; }
  [[nodiscard]] const Slot& head() const { return at(head_); }
  [[nodiscard]] const Slot& tail() const { return at(tail_); }

  // The next wavelet to be popped, which a beat may not have pushed yet. One must be on its way.
  [[nodiscard]] Wavelet upcoming() const {
    return head().full() ? head().wavelet : beats_->wavelet;
  }
  // The ports of the wavelet behind the front one, or none if that one is not known.
  [[nodiscard]] PortSet second_ports() const;
  // When `first` and the wavelets behind it in its train arrive. `first` stands for upcoming().
  [[nodiscard]] Forecast arrivals(Wavelet first) const;
  [[nodiscard, gnu::always_inline]] Forecast credits() const {
    Forecast result = forecast(tail_, capacity() - stored());
    if (pops_on_beat()) {
      result.tail = {.next = beats_->pop.next + credit_delay(), .period = beats_->pop.period};
    }
    return result;
  }

  [[nodiscard]] bool pushes_on_beat() const { return beats_ && beats_->push.active(); }
  [[nodiscard]] bool pops_on_beat() const { return beats_ && beats_->pop.active(); }
  // Zero while that side is stepping.
  [[nodiscard]] Cycles push_period() const { return beats_ ? beats_->push.period : Cycles{}; }
  [[nodiscard]] Cycles pop_period() const { return beats_ ? beats_->pop.period : Cycles{}; }
  void start_pushing(Wheel& wheel, Waiter producer, Beat beat, Wavelet first, Cycles latency);
  void stop_pushing(Wheel& wheel, Cycles now);
  void start_popping(Wheel& wheel, Beat beat);
  void stop_popping(Wheel& wheel, Cycles now);

  [[gnu::always_inline]] void settle(Cycles now) {
    if (beats_ && std::min(beats_->push.next, beats_->pop.next) < now) [[unlikely]] {
      apply_beats(now);
    }
  }

  // For the router that feeds it: the ports whose data wavelets enter without a closer look, and so
  // can have a lease, and the ports that they are then bound for.
  [[nodiscard]] PortSet open_to() const { return open_to_; }
  [[nodiscard]] bool steps_in_from(Port port) const { return open_to_.has(port) && !beats_; }
  [[nodiscard]] PortSet onward() const { return onward_; }
  void set_admission(PortSet from, PortSet to) {
    open_to_ = from;
    onward_ = to;
  }

 private:
  // Several parts of the producer wait for room.
  static constexpr unsigned kEveryone = 0xfe;

  // A position in the ring. It counts in units that the processor can scale an address by, up to
  // kEnd at the ring's end, where it overflows to 0.
  using Place = std::uint16_t;
  static constexpr int kUnit = 8;
  static constexpr int kStride = sizeof(Slot) / kUnit;
  static constexpr int kEnd = 1 << 16;
  struct Promises : Recycled {
    Beat push;
    Beat pop;
    Wavelet wavelet;
    Cycles latency;
  };

  // Goes round the ring in fewer instructions than a Place, but costs more to start and end.
  struct Cursor {
    Slot* slot;
    Slot* first;
    Slot* end;

    void advance() { slot = slot + 1 != end ? slot + 1 : first; }
    [[nodiscard]] Place place() const { return static_cast<Place>((slot - end) * kStride); }
  };

  [[nodiscard]] Cursor cursor_at(Place where) { return {&at(where), &at(first_), ring_end_}; }
  [[nodiscard]] static std::ptrdiff_t offset_of(Place where) {
    return (std::ptrdiff_t{where} - kEnd) * kUnit;
  }
  [[nodiscard]] Slot& at(Place where) {
    return *reinterpret_cast<Slot*>(reinterpret_cast<std::byte*>(ring_end_) + offset_of(where));
  }
  [[nodiscard]] const Slot& at(Place where) const {
    return *reinterpret_cast<const Slot*>(reinterpret_cast<const std::byte*>(ring_end_) +
                                          offset_of(where));
  }
  // The place `offset` behind the head, for offsets up to the capacity.
  [[nodiscard]] Place place(int offset) const {
    const int where = head_ + (offset * kStride);
    return static_cast<Place>(where < kEnd ? where : where + first_);
  }
  [[nodiscard]] Place after(Place where) const {
    return std::max(static_cast<Place>(where + kStride), first_);
  }
  [[nodiscard]] int stored() const {
    const int ahead = (tail_ - head_) / kStride;
    return ahead > 0 || !head().full() ? std::max(ahead, 0) : ahead + capacity();
  }
  [[nodiscard, gnu::always_inline]] Forecast forecast(Place from, int listed) const {
    return {.ring = {&at(first_), static_cast<std::size_t>(capacity())},
            .first = static_cast<std::size_t>((from - first_) / kStride),
            .listed = listed,
            .tail = {}};
  }

  template <Beats With = Beats::kPossible>
  [[gnu::always_inline]] void wake_producer(Waker auto& wheel, Cycles when) {
    const Bits parts = producer_bit_ == kEveryone ? ~Bits{0} : bit(producer_bit_);
    if (With == Beats::kNone || !pushes_on_beat()) {
      producer_bit_ = kNobody;
    }
    wheel.wake(producer_, parts, when);
  }
  [[gnu::always_inline]] void wake_consumer(Waker auto& wheel, Cycles when) {
    if (consumer_bit_ != kNobody) {
      wheel.wake(consumer_, bit(consumer_bit_), when);
    }
  }
  [[nodiscard]] bool producer_can_hurry() const {
    return push_period() != 1_cycles || producer_bit_ == kEveryone;
  }
  [[nodiscard]] bool consumer_can_hurry() const { return pop_period() != 1_cycles; }
  Cycles arrival_on_beat(Cycles now);
  Promises& beats();
  void drop_idle_beats();
  void apply_beats(Cycles now);

  static inline std::array<Slot, 2> no_ring{Slot::holding({}, {}), Slot{}};

  std::unique_ptr<Promises> beats_;
  Slot* ring_end_ = no_ring.end();
  ActorId consumer_;
  ActorId producer_{};
  Place first_ = 0;
  Place head_ = 0;
  Place tail_ = 0;
  std::uint16_t credit_delay_ = 0;
  std::uint8_t consumer_bit_;
  // The part that waits for room, or pushes on a beat.
  std::uint8_t producer_bit_ = kNobody;
  PortSet open_to_ = PortSet::from_bits(~0U);
  PortSet onward_;
};

}  // namespace wafersim

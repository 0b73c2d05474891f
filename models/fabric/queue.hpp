// The timed channel between two actors: a ring of places with latency forward and credit backward.
// A wavelet holds its place from the moment it is sent. Nothing that one side does is visible to
// the other before the next cycle, so the order in which they act within a cycle does not matter.
//
// Either side may replace its single pushes or pops by a beat. Reading the queue settles it first,
// which writes the beats' past into the ring. Each side is woken whenever the other one departs
// from what it had promised.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "models/engine/engine.hpp"
#include "models/engine/recycled.hpp"
#include "models/fabric/beat.hpp"

namespace wafersim {

// What an actor knows of its queues without looking at them.
struct Inbox {
  ActorId actor{};
  // The queues that it pops and that may hold a wavelet.
  Bits occupied = 0;
  // Its lanes or threads that may be able to move. The actor clears the bit of one that can only
  // wait, and the queue that it waits for sets it again.
  Bits awake = 0;
};

class Queue {
 public:
  // The actor that pops, and this queue's bit in its inbox.
  struct Consumer {
    Inbox* inbox;
    unsigned index;
  };
  // The actor that pushes, and the bit of its lane or thread.
  using Producer = Consumer;

  Queue(Engine& engine, int capacity, Consumer consumer);

  [[nodiscard]] int capacity() const { return capacity_; }
  [[nodiscard]] int size(Cycles now) {
    settle(now);
    return size_;
  }

  // The consumer's side. When the front wavelet arrives or arrived; kNever if none is on its way.
  [[nodiscard, gnu::always_inline]] Cycles arrival(Cycles now) {
    settle(now);
    if (size_ != 0) {
      return slots_[head_].time;
    }
    return pushes_on_beat() ? beats_->push.next + beats_->latency : kNever;
  }
  // Which bit of the consumer's `awake` a wavelet sets, if not the queue's own.
  void alert(unsigned index) { alert_bit_ = static_cast<std::uint8_t>(index); }
  [[nodiscard]] Wavelet& front() { return slots_[head_].wavelet; }
  [[nodiscard]] const Slot& slot(int behind_front) const { return slots_[place(behind_front)]; }
  [[gnu::always_inline]] void pop(Wheel& wheel, Cycles now) {
    const Cycles credit = now + credit_delay();
    slots_[head_].time = credit;
    head_ = after(head_);
    --size_;
    if (waiting_ != 0 || beats_) {
      wake_producer(wheel, credit);
    }
    note_if_empty();
  }

  // The producer's side. When there is room; if that is not yet known, `producer` will be woken.
  [[nodiscard, gnu::always_inline]] Cycles room(Cycles now, Producer producer) {
    settle(now);
    if (size_ != capacity_) {
      return slots_[tail_].time;
    }
    producer_ = producer.inbox;
    waiting_ |= bit(producer.index);
    return pops_on_beat() ? beats_->pop.next + credit_delay() : kNever;
  }
  [[gnu::always_inline]] void push(Wheel& wheel, Wavelet wavelet, Cycles arrival) {
    slots_[tail_] = {.time = arrival, .wavelet = wavelet};
    tail_ = after(tail_);
    if (size_++ == 0 || beats_) {
      wake_consumer(wheel, arrival);
    }
  }
  // Whether an actor other than `producer` is waiting for room.
  [[nodiscard]] bool awaited_by_other(Producer producer) const {
    return waiting_ != 0 && producer_ != producer.inbox;
  }
  void forget_waiting_producer() { waiting_ = 0; }

  // The next wavelet to be popped, which a beat may not have pushed yet. One must be on its way.
  [[nodiscard]] Wavelet upcoming() const {
    return size_ != 0 ? slots_[head_].wavelet : beats_->wavelet;
  }
  // The ports of the wavelet behind the front one, or none if that one is not known.
  [[nodiscard]] PortSet second_ports() const;
  // When `first` and the wavelets behind it in its train arrive. `first` stands for upcoming().
  [[nodiscard]] Forecast arrivals(Wavelet first) const;
  [[nodiscard]] Forecast credits() const;

  // While neither side has a beat, the ring is up to date and these need no settling.
  [[nodiscard]] bool has_beats() const { return beats_ != nullptr; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const Slot& head() const { return slots_[head_]; }
  [[nodiscard]] bool has_room(Cycles now) const {
    return size_ != capacity_ && slots_[tail_].time <= now;
  }
  // Pops the front wavelet and pushes `wavelet` on `target`, neither queue having a beat.
  [[gnu::always_inline]] void pass(Wheel& wheel, Cycles now, Queue& target, Wavelet wavelet,
                                   Cycles arrival) {
    if (beats_ || target.beats_) {
      __builtin_unreachable();
    }
    pop(wheel, now);
    target.push(wheel, wavelet, arrival);
  }

  [[nodiscard]] bool pushes_on_beat() const { return beats_ && beats_->push.active(); }
  [[nodiscard]] bool pops_on_beat() const { return beats_ && beats_->pop.active(); }
  // Zero while that side is stepping.
  [[nodiscard]] Cycles push_period() const { return beats_ ? beats_->push.period : Cycles{}; }
  [[nodiscard]] Cycles pop_period() const { return beats_ ? beats_->pop.period : Cycles{}; }
  void start_pushing(Wheel& wheel, Inbox& producer, Beat beat, Wavelet first, Cycles latency);
  void stop_pushing(Wheel& wheel, Cycles now);
  void start_popping(Wheel& wheel, Beat beat);
  void stop_popping(Wheel& wheel, Cycles now);

  // For the side with a beat: whether the other has done anything unpromised since it last asked.
  bool take_news_for_consumer() { return std::exchange(beats_->news_for_consumer, false); }
  bool take_news_for_producer() { return std::exchange(beats_->news_for_producer, false); }

  void settle(Cycles now) {
    if (beats_) [[unlikely]] {
      apply_beats(now);
    }
  }

 private:
  struct Beats : Recycled<Beats> {
    Beat push;
    Beat pop;
    Wavelet wavelet;
    Cycles latency;
    bool news_for_consumer = false;
    bool news_for_producer = false;
  };

  [[nodiscard]] Cycles credit_delay() const { return Cycles{credit_delay_}; }
  // The ring position `offset` behind the head, for offsets up to the capacity.
  [[nodiscard]] std::uint16_t place(int offset) const {
    const int at = head_ + offset;
    return static_cast<std::uint16_t>(at < capacity_ ? at : at - capacity_);
  }
  [[nodiscard]] std::uint16_t after(std::uint16_t place) const {
    return place + 1 == capacity_ ? 0 : place + 1;
  }
  void wake_producer(Wheel& wheel, Cycles when) {
    if (pushes_on_beat()) {
      beats_->news_for_producer = true;
    } else if (waiting_ == 0) {
      return;
    }
    producer_->awake |= std::exchange(waiting_, 0);
    wheel.wake(producer_->actor, when);
  }
  [[gnu::always_inline]] void wake_consumer(Wheel& wheel, Cycles when) {
    if (beats_) [[unlikely]] {
      beats_->news_for_consumer = true;
    }
    consumer_->occupied |= bit(occupied_bit_);
    consumer_->awake |= bit(alert_bit_);
    wheel.wake(consumer_->actor, when);
  }
  [[gnu::always_inline]] void note_if_empty() {
    if (size_ == 0 && !pushes_on_beat()) {
      consumer_->occupied &= ~bit(occupied_bit_);
    }
  }
  Beats& beats();
  void drop_idle_beats();
  void apply_beats(Cycles now);

  Slot* slots_;
  std::unique_ptr<Beats> beats_;
  Inbox* consumer_;
  Inbox* producer_ = nullptr;
  // The producer's lanes or threads that found the queue full.
  Bits waiting_ = 0;
  std::uint16_t capacity_;
  std::uint16_t head_ = 0;
  std::uint16_t tail_ = 0;
  std::uint16_t size_ = 0;
  std::uint16_t credit_delay_;
  std::uint8_t occupied_bit_;
  std::uint8_t alert_bit_;
};

}  // namespace wafersim

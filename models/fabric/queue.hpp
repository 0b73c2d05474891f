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

#include "models/engine/engine.hpp"
#include "models/fabric/beat.hpp"

namespace wafersim {

class Queue {
 public:
  // The actor that pops, and the bit by which it knows which of its queues are worth a look.
  struct Consumer {
    ActorId actor;
    Bits* occupied;
    unsigned index;
  };

  Queue(Engine& engine, int capacity, Consumer consumer);

  [[nodiscard]] int capacity() const { return capacity_; }
  [[nodiscard]] int size(Cycles now) {
    settle(now);
    return size_;
  }

  // The consumer's side. When the front wavelet arrives or arrived; kNever if none is on its way.
  [[nodiscard]] Cycles arrival(Cycles now) {
    settle(now);
    if (size_ != 0) {
      return slots_[head_].time;
    }
    return pushes_on_beat() ? beats_->push.next + beats_->latency : kNever;
  }
  [[nodiscard]] Wavelet& front() { return slots_[head_].wavelet; }
  [[nodiscard]] const Slot& slot(int behind_front) const { return slots_[place(behind_front)]; }
  void pop(Wheel& wheel, Cycles now) {
    const Cycles credit = now + credit_delay();
    slots_[head_].time = credit;
    head_ = place(1);
    --size_;
    wake_producer(wheel, credit);
    producer_waits_ = false;
    note_if_empty();
  }

  // The producer's side. When there is room; if that is not yet known, `producer` will be woken.
  [[nodiscard]] Cycles room(Cycles now, ActorId producer) {
    settle(now);
    if (size_ != capacity_) {
      return slots_[place(size_)].time;
    }
    producer_ = producer;
    producer_waits_ = true;
    return pops_on_beat() ? beats_->pop.next + credit_delay() : kNever;
  }
  void push(Wheel& wheel, Wavelet wavelet, Cycles arrival) {
    slots_[place(size_)] = {.time = arrival, .wavelet = wavelet};
    producer_waits_ = false;
    if (size_++ == 0 || beats_) {
      wake_consumer(wheel, arrival);
    }
  }
  // Whether an actor other than `producer` is waiting for room.
  [[nodiscard]] bool awaited_by_other(ActorId producer) const {
    return producer_waits_ && producer_ != producer;
  }
  void forget_waiting_producer() { producer_waits_ = false; }
  // Admits no wavelet before `when`.
  void close_until(Cycles when);

  // The next wavelet to be popped, which a beat may not have pushed yet. One must be on its way.
  [[nodiscard]] Wavelet upcoming() const {
    return size_ != 0 ? slots_[head_].wavelet : beats_->wavelet;
  }
  // The ports of the wavelet behind the front one, or none if that one is not known.
  [[nodiscard]] PortSet second_ports() const;
  // When `first` and the wavelets behind it in its train arrive. `first` stands for upcoming().
  [[nodiscard]] Forecast arrivals(Wavelet first) const;
  [[nodiscard]] Forecast credits() const;

  [[nodiscard]] bool pushes_on_beat() const { return beats_ && beats_->push.active(); }
  [[nodiscard]] bool pops_on_beat() const { return beats_ && beats_->pop.active(); }
  // Zero while that side is stepping.
  [[nodiscard]] Cycles push_period() const { return beats_ ? beats_->push.period : Cycles{}; }
  [[nodiscard]] Cycles pop_period() const { return beats_ ? beats_->pop.period : Cycles{}; }
  void start_pushing(Wheel& wheel, ActorId producer, Beat beat, Wavelet first, Cycles latency);
  void stop_pushing(Wheel& wheel, Cycles now);
  void start_popping(Wheel& wheel, Beat beat);
  void stop_popping(Wheel& wheel, Cycles now);

  void settle(Cycles now) {
    if (beats_) [[unlikely]] {
      apply_beats(now);
    }
  }

 private:
  struct Beats {
    Beat push;
    Beat pop;
    Wavelet wavelet;
    Cycles latency;
  };

  [[nodiscard]] Cycles credit_delay() const { return Cycles{credit_delay_}; }
  // The ring position `offset` behind the head, for offsets up to the capacity.
  [[nodiscard]] std::uint16_t place(int offset) const {
    const int at = head_ + offset;
    return static_cast<std::uint16_t>(at < capacity_ ? at : at - capacity_);
  }
  void wake_producer(Wheel& wheel, Cycles when) {
    if (producer_waits_ || pushes_on_beat()) {
      wheel.wake(producer_, when);
    }
  }
  void wake_consumer(Wheel& wheel, Cycles when) {
    *occupied_ |= bit(occupied_bit_);
    wheel.wake(consumer_, when);
  }
  void note_if_empty() {
    if (size_ == 0 && !pushes_on_beat()) {
      *occupied_ &= ~bit(occupied_bit_);
    }
  }
  Beats& beats();
  void drop_idle_beats();
  void apply_beats(Cycles now);

  Slot* slots_;
  std::unique_ptr<Beats> beats_;
  Bits* occupied_;
  ActorId consumer_;
  ActorId producer_{};
  std::uint16_t capacity_;
  std::uint16_t head_ = 0;
  std::uint16_t size_ = 0;
  std::uint16_t credit_delay_;
  std::uint8_t occupied_bit_;
  bool producer_waits_ = false;
};

}  // namespace wafersim

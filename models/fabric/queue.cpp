#include "models/fabric/queue.hpp"

#include <algorithm>

namespace wafersim {

Queue::Queue(Engine& engine, int capacity, Consumer consumer)
    : slots_(engine.arena.make_array<Slot>(static_cast<std::size_t>(capacity)).data()),
      consumer_(consumer.inbox),
      capacity_(static_cast<std::uint16_t>(capacity)),
      credit_delay_(static_cast<std::uint16_t>(engine.config.fabric.credit_delay.count())),
      occupied_bit_(static_cast<std::uint8_t>(consumer.index)),
      alert_bit_(occupied_bit_) {}

PortSet Queue::second_ports() const {
  if (size_ > 1) {
    return slots_[place(1)].wavelet.ports();
  }
  return pushes_on_beat() ? beats_->wavelet.ports() : PortSet{};
}

Forecast Queue::arrivals(Wavelet first) const {
  Forecast forecast{.ring = {slots_, capacity_}, .first = head_, .listed = size_, .tail = {}};
  for (int i = 1; i < size_; ++i) {
    if (slots_[place(i)].wavelet != first.behind(i)) {
      forecast.listed = i;
      return forecast;
    }
  }
  if (pushes_on_beat() && beats_->wavelet == first.behind(size_)) {
    forecast.tail = {.next = beats_->push.next + beats_->latency, .period = beats_->push.period};
  }
  return forecast;
}

Forecast Queue::credits() const {
  Forecast forecast{
      .ring = {slots_, capacity_}, .first = tail_, .listed = capacity_ - size_, .tail = {}};
  if (pops_on_beat()) {
    forecast.tail = {.next = beats_->pop.next + credit_delay(), .period = beats_->pop.period};
  }
  return forecast;
}

void Queue::start_pushing(Wheel& wheel, Inbox& producer, Beat beat, Wavelet first, Cycles latency) {
  beats().push = beat;
  beats_->news_for_producer = false;
  beats_->wavelet = first;
  beats_->latency = latency;
  producer_ = &producer;
  waiting_ = 0;
  wake_consumer(wheel, beat.next + latency);
}

void Queue::stop_pushing(Wheel& wheel, Cycles now) {
  apply_beats(now);
  if (pops_on_beat()) {
    wake_consumer(wheel, beats_->push.next + beats_->latency);
  }
  beats_->push = {};
  drop_idle_beats();
}

void Queue::start_popping(Wheel& wheel, Beat beat) {
  beats().pop = beat;
  beats_->news_for_consumer = false;
  wake_producer(wheel, beat.next + credit_delay());
}

void Queue::stop_popping(Wheel& wheel, Cycles now) {
  apply_beats(now);
  if (pushes_on_beat()) {
    wake_producer(wheel, beats_->pop.next + credit_delay());
  }
  beats_->pop = {};
  drop_idle_beats();
}

Queue::Beats& Queue::beats() {
  if (!beats_) {
    beats_ = std::make_unique<Beats>();
  }
  return *beats_;
}

void Queue::drop_idle_beats() {
  if (!pushes_on_beat() && !pops_on_beat()) {
    beats_.reset();
  }
  note_if_empty();
}

void Queue::apply_beats(Cycles now) {
  Beats& due = *beats_;
  const std::int64_t pushes = due.push.count_before(now);
  const std::int64_t pops = due.pop.count_before(now);
  if (pushes == 0 && pops == 0) {
    return;
  }
  const auto size = static_cast<int>(size_ + pushes - pops);
  assert(size >= 0 && size <= capacity_);
  head_ = place(static_cast<int>(pops <= capacity_ ? pops : pops % capacity_));
  size_ = static_cast<std::uint16_t>(size);
  tail_ = place(size);

  // Only the latest pushes and pops are still in the ring.
  for (int back = 1; back <= std::min<std::int64_t>(pushes, size); ++back) {
    slots_[place(size - back)] = {.time = due.push.at(pushes - back) + due.latency,
                                  .wavelet = due.wavelet.behind(pushes - back)};
  }
  for (int back = 1; back <= std::min<std::int64_t>(pops, capacity_ - size); ++back) {
    slots_[place(capacity_ - back)].time = due.pop.at(pops - back) + credit_delay();
  }
  due.push.next = due.push.at(pushes);
  due.pop.next = due.pop.at(pops);
  due.wavelet = due.wavelet.behind(pushes);
}

}  // namespace wafersim

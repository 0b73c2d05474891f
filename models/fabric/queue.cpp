#include "models/fabric/queue.hpp"

#include <algorithm>

namespace wafersim {

Queue::Queue(const Engine& engine, int capacity, Waiter consumer)
    : consumer_(consumer.actor), consumer_bit_(static_cast<std::uint8_t>(consumer.bit)) {
  reset(capacity, engine.config.fabric.credit_delay);
}

void Queue::reset(int capacity, Cycles credit_delay) {
  if (has_ring()) {
    SmallBlocks::give_back(&at(first_), static_cast<std::size_t>(this->capacity()) * sizeof(Slot));
  }
  ring_end_ = no_ring.end();
  first_ = static_cast<Place>(kEnd - (capacity * kStride));
  head_ = kEnd - kStride;
  tail_ = kEnd - (2 * kStride);
  credit_delay_ = static_cast<std::uint16_t>(credit_delay.count());
  producer_bit_ = kNobody;
}

void Queue::trim(Cycles now) {
  if (has_ring() && !beats_ && !head().full() && is_at_rest(now)) {
    reset(capacity(), credit_delay());
  }
}

void Queue::restore(std::span<const Slot> slots) {
  const auto places = static_cast<std::size_t>(capacity());
  auto* ring = static_cast<Slot*>(SmallBlocks::take(places * sizeof(Slot)));
  ring_end_ = ring + places;
  std::uninitialized_default_construct(std::uninitialized_copy_n(slots.data(), slots.size(), ring),
                                       ring_end_);
  head_ = first_;
  tail_ = place(static_cast<int>(std::ranges::count_if(slots, &Slot::full)));
}

// Times rise from the head to the tail, and again from there to the head.
bool Queue::is_at_rest(Cycles now) const {
  const auto before = [&](Place where) {
    return at(static_cast<Place>(where == first_ ? kEnd - kStride : where - kStride)).time();
  };
  return !has_ring() || std::max(before(head_), before(tail_)) <= now;
}

Cycles Queue::arrival_on_beat(Cycles now) {
  settle(now);
  if (head().full()) {
    return head().arrival();
  }
  return pushes_on_beat() ? beats_->push.next + beats_->latency : kNever;
}

PortSet Queue::second_ports() const {
  if (stored() > 1) {
    return slot(1).wavelet.ports();
  }
  return pushes_on_beat() ? beats_->wavelet.ports() : PortSet{};
}

Forecast Queue::arrivals(Wavelet first) const {
  const int size = stored();
  const auto follows = [&](int i) { return slot(i).wavelet == first.behind(i); };
  // Only in a router's lane can wavelets between two of one train be bound elsewhere.
  const bool routed = !(first.ports() - PortSet{Port::kUpRamp}).empty();
  for (int i = routed || size < 2 || !follows(size - 1) ? 1 : size; i < size; ++i) {
    if (!follows(i)) {
      return forecast(head_, i);
    }
  }
  Forecast result = forecast(head_, size);
  if (pushes_on_beat() && beats_->wavelet == first.behind(size)) {
    result.tail = {.next = beats_->push.next + beats_->latency, .period = beats_->push.period};
  }
  return result;
}

void Queue::start_pushing(Wheel& wheel, Waiter producer, Beat beat, Wavelet first, Cycles latency) {
  producer_bit_ = kNobody;
  await_room(producer);
  beats().push = beat;
  beats_->wavelet = first;
  beats_->latency = latency;
  if (consumer_can_hurry()) {
    wake_consumer(wheel, beat.next + latency);
  }
}

void Queue::stop_pushing(Wheel& wheel, Cycles now) {
  settle(now);
  if (pops_on_beat()) {
    wake_consumer(wheel, beats_->push.next + beats_->latency);
  }
  beats_->push = {};
  producer_bit_ = producer_bit_ == kEveryone ? kEveryone : kNobody;
  drop_idle_beats();
}

void Queue::start_popping(Wheel& wheel, Beat beat) {
  beats().pop = beat;
  if (producer_bit_ != kNobody && producer_can_hurry()) {
    wake_producer(wheel, beat.next + credit_delay());
  }
}

void Queue::stop_popping(Wheel& wheel, Cycles now) {
  settle(now);
  if (pushes_on_beat()) {
    wake_producer(wheel, beats_->pop.next + credit_delay());
  }
  beats_->pop = {};
  drop_idle_beats();
}

Queue::Promises& Queue::beats() {
  if (!beats_) {
    beats_ = std::make_unique<Promises>();
  }
  return *beats_;
}

void Queue::drop_idle_beats() {
  if (!pushes_on_beat() && !pops_on_beat()) {
    beats_.reset();
  }
}

void Queue::apply_beats(Cycles now) {
  Promises& due = *beats_;
  const std::int64_t pushes = due.push.count_before(now);
  const std::int64_t pops = due.pop.count_before(now);
  const int places = capacity();
  const auto size = static_cast<int>(stored() + pushes - pops);
  assert(size >= 0 && size <= places);
  head_ = place(static_cast<int>(pops <= places ? pops : pops % places));
  tail_ = place(size);

  // Only the latest pushes and pops are still in the ring.
  const auto held = static_cast<int>(std::min<std::int64_t>(pushes, size));
  Wavelet wavelet = due.wavelet.behind(pushes - held);
  Cycles time = due.push.at(pushes - held) + due.latency;
  Place where = place(size - held);
  for (int left = held; left > 0; --left) {
    at(std::exchange(where, after(where))) = Slot::holding(wavelet, time);
    wavelet = wavelet.behind(1);
    time += due.push.period;
  }
  const auto freed = static_cast<int>(std::min<std::int64_t>(pops, places - size));
  time = due.pop.at(pops - freed) + credit_delay();
  where = place(places - freed);
  for (int left = freed; left > 0; --left) {
    at(std::exchange(where, after(where))).vacate(time);
    time += due.pop.period;
  }
  due.push.next = due.push.at(pushes);
  due.pop.next = due.pop.at(pops);
  due.wavelet = due.wavelet.behind(pushes);
}

}  // namespace wafersim

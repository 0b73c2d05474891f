#include "models/pe/datapath.hpp"

#include <algorithm>

namespace wafersim {

const Thread* Datapath::sender_on(QueueId queue) const {
  for (const unsigned part : EachBit{live_}) {
    if (const Thread& thread = at(part); thread.output() != nullptr && thread.queue() == queue) {
      return &thread;
    }
  }
  return nullptr;
}

std::int64_t Datapath::divert(const Queue& pipe, Queue& output) {
  for (const unsigned part : EachBit{live_}) {
    if (Thread& thread = at(part); thread.output() == &pipe) {
      thread.divert(output, 1);
      return thread.done();
    }
  }
  return 0;
}

// Returns kNever for a microthread that a FIFO refuses: only this PE can change its FIFOs, and it
// looks again whenever it has done anything.
Cycles Datapath::ready(Thread& thread, Cycles now) {
  const Cycles ready = thread.ready(core_, now);
  core_.awake() &= ready == kNever ? ~bit(thread.part()) : ~Bits{0};
  const bool refused =
      ready <= now && uses_fifo(thread) && thread.index() != kMainThread && thread.fifo_refuses();
  return refused ? kNever : ready;
}

Cycles Datapath::first_ready(Bits parts, Cycles now) {
  Cycles first = kNever;
  for (const unsigned part : EachBit{parts & core_.awake()}) {
    first = std::min(first, ready(at(part), now));
  }
  return first;
}

// Returns when to review the lease, if the thread gets one.
std::optional<Cycles> Datapath::try_lease(Thread& thread, Cycles now) {
  // Whether a FIFO is found empty or full depends on who has the datapath in each cycle.
  if (on_fifos_ != 0 || core_.engine.flows || !ThreadLease::can_serve(core_, thread)) {
    return std::nullopt;
  }
  const bool crowded = std::popcount(contenders(thread) & core_.awake()) > 1;
  const Cycles rivals = crowded ? now : first_ready(contenders(thread), now);
  if (rivals < now + (thread.operation().period() * ThreadLease::kWorthwhile)) {
    return std::nullopt;
  }
  const Cycles others = first_ready(live_ & below(thread), now);
  if (core_.engine.instruments) {
    core_.note_busy(thread.hindrance(now, now), thread.operation().period());
  }
  lease_ = std::make_unique<ThreadLease>(core_, thread);
  const Cycles review = lease_->begin(now, others <= now || lease_->delays_main());
  return std::min({review, rivals, lease_->is_solid() ? kNever : others});
}

// The PE must look again by `next_look` for other reasons.
Datapath::Offer Datapath::offer_in_full(Thread& thread, Cycles now, Cycles next_look,
                                        bool host_copies) {
  if (const Cycles when = ready(thread, now); when > now) {
    return {.next_look = when, .taken = false};
  }
  if (thread.wants_lease()) {
    if (const auto review = host_copies ? std::nullopt : try_lease(thread, now)) {
      return {.next_look = lease_delays_main() ? *review : std::min(next_look, *review),
              .taken = true};
    }
    thread.back_off(core_.engine.trains);
  }
  const Cycles period = thread.operation().period();
  const bool measured = core_.engine.instruments && !host_copies;
  const Gap gap = measured ? thread.hindrance(now, now) : &PeCycles::waiting;
  free_ = now + period;
  core_.delay_main(now, period);
  note_activity();
  next_look = fire_in_full(thread, now) ? complete(thread, now) : after_element(thread, now);
  core_.note_busy(gap, period);
  return {.next_look = next_look, .taken = true};
}

Datapath::Turns Datapath::give_up_threads() {
  for (const unsigned part : EachBit{std::exchange(live_, 0)}) {
    if (InputQueue* input = at(part).inputs()[0]) {
      input->being_read = false;
    }
    threads_[part % Thread::kPerPriority].reset();
  }
  return turns_;
}

void Datapath::go_on_after_bursts(Cycles free, const Turns& turns) {
  if (free != free_) {
    burst_end_ = free_ = free;
  }
  turns_ = turns;
  note_activity();
}

// Returns whether the operation has ended.
bool Datapath::fire_in_full(Thread& thread, Cycles now) {
  const auto refused = [&] { return uses_fifo(thread) && thread.fifo_refuses(); };
  // A synchronous operation gives up on a FIFO where a microthread would wait.
  if (thread.index() == kMainThread && refused()) {
    main_completed_ = false;
    return true;
  }
  int elements = thread.operation().width();
  do {
    thread.fire<Thread::Form::kGeneral>(core_.engine, core_, now);
  } while (--elements > 0 && !thread.finished() && thread.ready(core_, now) <= now && !refused());
  return thread.finished();
}

// Returns when to look again.
Cycles Datapath::after_element(Thread& thread, Cycles now) {
  if (thread.finished()) {
    return complete(thread, now);
  }
  thread.choose_form();
  return now;
}

void Datapath::note_activity() const {
  core_.engine.note_movement(free_ - 1_cycles);
  core_.note_computation();
}

Cycles Datapath::complete(Thread& thread, Cycles now) {
  const unsigned index = thread.index();
  if (const InputQueue* input = thread.inputs()[0]) {
    note_receive(*input, thread.done());
  }
  thread.complete(core_);
  core_.call_main();
  if (index == kMainThread) {
    core_.main_free = free_;
  }
  note_activity();
  if (core_.engine.instruments) [[unlikely]] {
    thread.trace(core_, free_);
  }
  live_ &= ~bit(thread.part());
  on_fifos_ &= static_cast<std::uint16_t>(~bit(index));
  threads_[index].reset();
  return (live_ & core_.awake()) != 0 ? now : core_.main_free;
}

std::optional<Cycles> Datapath::renew_lease(Cycles now) {
  const Thread& thread = lease_->thread();
  const Bits shut_out = bit(thread.part()) | (lease_->is_solid() ? below(thread) : 0);
  const Cycles others = first_ready(live_ & ~shut_out, now);
  const auto review = others > now ? lease_->renew(now) : std::nullopt;
  return review ? std::optional{std::min(*review, others)} : std::nullopt;
}

void Datapath::end_lease(Cycles now) {
  const std::unique_ptr<ThreadLease> lease = std::move(lease_);
  Thread& thread = at(lease->thread().part());
  core_.awake() |= bit(thread.part());
  if (const auto last = lease->end(now)) {
    free_ = *last + thread.operation().period();
    note_activity();
  }
  thread.choose_form();
}

}  // namespace wafersim

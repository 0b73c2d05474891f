#include "models/pe/datapath.hpp"

#include <algorithm>

namespace wafersim {

void Datapath::start(std::unique_ptr<Thread> thread) {
  const unsigned index = thread->index();
  core_.inbox.awake |= bit(index);
  const auto own = static_cast<std::uint16_t>(bit(index));
  live_ |= own;
  by_priority_[number(thread->async().priority)] |= own;
  on_fifos_ |= thread->streams().uses_fifo() ? own : 0;
  threads_[index] = std::move(thread);
}

// Returns kNever for a microthread that a FIFO refuses: only this PE can change its FIFOs, and it
// looks again whenever it has done anything.
[[gnu::always_inline]] inline Cycles Datapath::ready(unsigned index, Cycles now) {
  Thread& thread = *threads_[index];
  const Cycles ready = thread.ready(now);
  core_.inbox.awake &= ready == kNever ? ~bit(index) : ~Bits{0};
  const bool refused = ready <= now && (on_fifos_ & bit(index)) != 0 && index != kMainThread &&
                       thread.fifo_refuses();
  return refused ? kNever : ready;
}

Cycles Datapath::first_ready(Bits threads, Cycles now) {
  Cycles first = kNever;
  for (const unsigned index : EachBit{threads & core_.inbox.awake}) {
    first = std::min(first, ready(index, now));
  }
  return first;
}

Cycles Datapath::step(Cycles now, bool host_copies) {
  if (free_ > now) {
    return free_;
  }
  Cycles next_look = kNever;
  for (std::size_t level = by_priority_.size(); level-- > 0;) {
    Bits rest = by_priority_[level] & core_.inbox.awake;
    if (rest != 0 && level <= number(Priority::kMain) && core_.main_free > now) {
      return std::min(next_look, core_.main_free);
    }
    while (rest != 0) {
      const unsigned index = turns_[level].peek(rest);
      const Cycles when = ready(index, now);
      if (when <= now) {
        turns_[level].set_winner(index);
        return serve(index, now, host_copies);
      }
      next_look = std::min(next_look, when);
      rest &= ~bit(index);
    }
  }
  return next_look;
}

inline Cycles Datapath::serve(unsigned index, Cycles now, bool host_copies) {
  Thread& thread = *threads_[index];
  const bool measured = core_.engine.instruments != nullptr;
  const Gap gap = measured && !host_copies ? thread.hindrance(now, now) : &PeCycles::waiting;
  const Cycles period = thread.operation().period();
  Cycles next_look = now;
  // Whether a FIFO is found empty or full depends on who has the datapath in each cycle.
  const bool undisturbed = !host_copies && on_fifos_ == 0 && core_.main_free <= now;
  if (!undisturbed || !thread.wants_lease()) {
    fire(index, now);
  } else if (const Cycles others = first_ready(live_ & ~bit(index), now); others > now) {
    leased_ = static_cast<std::uint8_t>(index);
    next_look = std::min(others, thread.begin_lease(now));
  } else {
    thread.back_off();
    fire(index, now);
  }
  core_.note_busy(gap, period);
  return next_look;
}

void Datapath::fire(unsigned index, Cycles now) {
  Thread& thread = *threads_[index];
  const Cycles period = thread.operation().period();
  const bool uses_fifo = (on_fifos_ & bit(index)) != 0;
  free_ = now + period;
  core_.delay_main(period);
  core_.engine.note_movement(free_ - 1_cycles);

  // A synchronous operation gives up on a FIFO where a microthread would wait.
  const bool gives_up = index == kMainThread && uses_fifo && thread.fifo_refuses();
  if (!gives_up) {
    int elements = thread.operation().width();
    do {
      thread.fire(now);
    } while (--elements > 0 && !thread.finished() && thread.ready(now) <= now &&
             !(uses_fifo && thread.fifo_refuses()));
  }
  if (index == kMainThread) {
    main_completed_ = !gives_up;
  }
  if (gives_up || thread.finished()) {
    complete(index);
  }
}

void Datapath::complete(unsigned index) {
  const Thread& thread = *threads_[index];
  const Async& async = thread.async();
  const auto [activate, unblock] =
      thread.interrupted() ? *async.on_control : Async::OnControl{async.activate, async.unblock};
  if (activate) {
    core_.tasks.activate(*activate);
  }
  if (unblock) {
    core_.tasks.unblock(*unblock);
  }
  if (index == kMainThread) {
    core_.main_free = free_;
  }
  if (core_.engine.instruments) [[unlikely]] {
    thread.trace(free_);
  }
  const auto others = static_cast<std::uint16_t>(~bit(index));
  live_ &= others;
  by_priority_[number(async.priority)] &= others;
  on_fifos_ &= others;
  threads_[index].reset();
}

std::optional<Cycles> Datapath::renew_lease(Cycles now) {
  const Cycles others = first_ready(live_ & ~bit(leased_), now);
  const auto review = others > now ? threads_[leased_]->renew_lease(now) : std::nullopt;
  return review ? std::optional{std::min(*review, others)} : std::nullopt;
}

void Datapath::end_lease(Cycles now) {
  Thread& thread = *threads_[std::exchange(leased_, kNobody)];
  core_.inbox.awake |= bit(thread.index());
  if (const auto last = thread.end_lease(now)) {
    free_ = *last + thread.operation().period();
    core_.engine.note_movement(free_ - 1_cycles);
  }
}

}  // namespace wafersim

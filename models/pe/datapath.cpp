#include "models/pe/datapath.hpp"

#include <algorithm>

namespace wafersim {

void Datapath::start(unsigned index, std::unique_ptr<Thread> thread) {
  threads_[index] = std::move(thread);
  live_ |= static_cast<std::uint16_t>(bit(index));
}

Datapath::Survey Datapath::survey(Bits threads, Cycles now) {
  Survey result;
  for (const unsigned index : EachBit{threads}) {
    Thread& thread = *threads_[index];
    const Priority priority = thread.async().priority;
    const Cycles main_gives_way = priority > Priority::kMain ? Cycles{} : core_.main_free;
    result.uses_fifo = result.uses_fifo || thread.streams().uses_fifo();
    if (const Cycles ready = std::max({thread.ready(now), free_, main_gives_way}); ready > now) {
      result.next_look = std::min(result.next_look, ready);
      continue;
    }
    // Only this PE can change its FIFOs, and it looks again whenever it has done anything.
    if (index != kMainThread && thread.streams().uses_fifo() && thread.fifo_refuses()) {
      continue;
    }
    result.ready |= bit(index);
    if (priority > result.priority) {
      result.priority = priority;
      result.foremost = 0;
    }
    result.foremost |= priority == result.priority ? bit(index) : 0;
  }
  return result;
}

Cycles Datapath::step(Cycles now, bool host_copies) {
  const Survey threads = survey(live_, now);
  if (threads.ready == 0) {
    return threads.next_look;
  }
  const unsigned index = turns_[number(threads.priority)].pick(threads.foremost);
  const bool measured = core_.engine.instruments != nullptr;
  const Gap gap =
      measured && !host_copies ? threads_[index]->hindrance(now, now) : &PeCycles::waiting;
  const Cycles period = threads_[index]->operation().period();
  // Whether a FIFO is found empty or full depends on who has the datapath in each cycle.
  if (!host_copies && threads.ready == bit(index) && !threads.uses_fifo && core_.main_free <= now) {
    if (const auto review = threads_[index]->begin_lease(now)) {
      leased_ = static_cast<std::uint8_t>(index);
      core_.note_busy(gap, period);
      return std::min(*review, threads.next_look);
    }
  }
  fire(index, now);
  core_.note_busy(gap, period);
  return now;
}

void Datapath::fire(unsigned index, Cycles now) {
  Thread& thread = *threads_[index];
  const Cycles period = thread.operation().period();
  const bool uses_fifo = thread.streams().uses_fifo();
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
    thread.trace(index, free_);
  }
  threads_[index].reset();
  live_ &= static_cast<std::uint16_t>(~bit(index));
}

std::optional<Cycles> Datapath::renew_lease(Cycles now) {
  const Survey waiting = survey(live_ & ~bit(leased_), now);
  const auto review = waiting.ready == 0 ? threads_[leased_]->renew_lease(now) : std::nullopt;
  return review ? std::optional{std::min(*review, waiting.next_look)} : std::nullopt;
}

void Datapath::end_lease(Cycles now) {
  Thread& thread = *threads_[std::exchange(leased_, kNobody)];
  if (const auto last = thread.end_lease(now)) {
    free_ = *last + thread.operation().period();
    core_.engine.note_movement(free_ - 1_cycles);
  }
}

}  // namespace wafersim

// The one datapath that a PE's main thread and its microthreads share. In each cycle it goes to the
// thread of highest priority that can move, and threads of equal priority take turns.
#pragma once

#include <array>
#include <memory>
#include <ranges>
#include <utility>

#include "models/pe/thread_lease.hpp"

namespace wafersim {

class Datapath {
 public:
  // The main thread's synchronous operation runs in the place after the microthreads.
  static constexpr unsigned kMainThread = kMicrothreads;
  static constexpr unsigned kMainPart = Thread::part_of(kMainThread, Priority::kMain);
  // By priority.
  using Turns = std::array<RoundRobin, 4>;

  // The one of `parts` that is first in line.
  [[nodiscard, gnu::always_inline]] static unsigned next_part(const Turns& turns, Bits parts) {
    const unsigned priority = highest_bit(parts) / Thread::kPerPriority;
    return turns[priority].peek(parts & (~Bits{0} << (priority * Thread::kPerPriority)));
  }

  explicit Datapath(PeCore& core) : core_(core) {}

  [[nodiscard]] bool idle() const { return live_ == 0; }
  [[nodiscard]] bool holds_main() const { return (live_ & bit(kMainPart)) != 0; }
  // False, once, after a FIFO has stopped a synchronous operation.
  bool take_main_result() { return std::exchange(main_completed_, true); }
  // True, once, after an operation has taken enough words to fill an input queue.
  bool take_note_of_long_receive() { return std::exchange(long_receive_, false); }
  void note_receive(const InputQueue& input, std::int64_t words) {
    long_receive_ = long_receive_ || words >= input.own_capacity;
  }
  // Null if that thread has no live operation.
  [[nodiscard]] Thread* thread(unsigned index) const { return threads_[index].get(); }
  // The live threads, by index.
  [[nodiscard]] auto threads() const {
    return threads_ | std::views::filter([](const auto& thread) { return thread != nullptr; });
  }
  // The live thread that sends through this output queue, or null.
  [[nodiscard]] const Thread* sender_on(QueueId queue) const;
  // By Thread::part().
  [[nodiscard]] Bits live() const { return live_; }
  // Has the thread that sends into `pipe`, if any, go on with `output`. Returns what it has sent.
  std::int64_t divert(const Queue& pipe, Queue& output);
  [[gnu::always_inline]] void start(std::unique_ptr<Thread> thread, bool uses_fifo) {
    core_.awake() |= bit(thread->part());
    live_ |= bit(thread->part());
    on_fifos_ |= static_cast<std::uint16_t>(uses_fifo ? bit(thread->index()) : 0);
    threads_[thread->index()] = std::move(thread);
  }

  // Gives this cycle to a thread, if one can use it. Returns when the PE must look again, which is
  // no later than `next_look` unless that has been overtaken.
  Cycles step(const Turn& turn, PeCore& core, Cycles next_look, bool host_copies);
  // The thread that will be offered the next cycle first, if any.
  [[nodiscard, gnu::always_inline]] const Thread* next_thread(Bits awake) const {
    return (live_ & awake) != 0 ? &at(next_part(turns_, live_ & awake)) : nullptr;
  }
  // Tells the engine of its activity so far, which the short ways leave out.
  void note_activity() const;
  // When the element in progress is done.
  [[nodiscard]] Cycles free() const { return free_; }

  // For a Runner. Whether the PE has nothing to do before the datapath is free.
  [[nodiscard]] bool can_be_put_off(Cycles now) const {
    return free_ <= std::max({now, core_.main_free, burst_end_});
  }
  Turns give_up_threads();
  void go_on_after_bursts(Cycles free, const Turns& turns);
  // The PE has already run the cycles before this one.
  [[nodiscard]] Cycles burst_end() const { return burst_end_; }

  [[nodiscard]] bool leased() const { return lease_ != nullptr; }
  [[nodiscard]] bool lease_delays_main() const { return lease_->delays_main(); }
  // Returns when to look again, or nothing if the lease has to end.
  std::optional<Cycles> renew_lease(Cycles now);
  void end_lease(Cycles now);

 private:
  // What came of offering this cycle to a thread.
  struct Offer {
    Cycles next_look;
    bool taken = false;
  };

  [[nodiscard]] Thread& at(unsigned part) const { return *threads_[part % Thread::kPerPriority]; }
  // The parts of lower priority.
  [[nodiscard]] static Bits below(const Thread& thread) {
    return lowest_bits(thread.part() - thread.index());
  }
  // The other live ones.
  [[nodiscard]] Bits contenders(const Thread& thread) const {
    return live_ & ~bit(thread.part()) & ~below(thread);
  }
  [[nodiscard]] bool uses_fifo(const Thread& thread) const {
    return (on_fifos_ & bit(thread.index())) != 0;
  }
  Cycles ready(Thread& thread, Cycles now);
  Cycles first_ready(Bits parts, Cycles now);
  std::optional<Cycles> try_lease(Thread& thread, Cycles now);
  Offer offer(const Turn& turn, PeCore& core, Thread& thread, Cycles next_look, bool host_copies);
  template <Thread::Form F>
  Offer offer_shortly(const Turn& turn, PeCore& core, Thread& thread);
  Offer offer_in_full(Thread& thread, Cycles now, Cycles next_look, bool host_copies);
  Cycles after_element(Thread& thread, Cycles now);
  bool fire_in_full(Thread& thread, Cycles now);
  Cycles complete(Thread& thread, Cycles now);

  PeCore& core_;
  Cycles free_;
  Cycles burst_end_;
  Bits live_ = 0;
  std::unique_ptr<ThreadLease> lease_;
  // By index.
  std::uint16_t on_fifos_ = 0;
  bool main_completed_ = true;
  bool long_receive_ = false;
  Turns turns_;
  std::array<std::unique_ptr<Thread>, kMicrothreads + 1> threads_;
};

template <Thread::Form F>
[[gnu::always_inline]] inline Datapath::Offer Datapath::offer_shortly(const Turn& turn,
                                                                      PeCore& core,
                                                                      Thread& thread) {
  const auto& [engine, awake, now] = turn;
  if (const Cycles ready = thread.ready<F>(core, now); ready > now) [[unlikely]] {
    awake &= ready >= kNever ? ~bit(thread.part()) : ~Bits{0};
    return {.next_look = ready, .taken = false};
  }
  free_ = now + 1_cycles;
  core.delay_main(now, 1_cycles);
  thread.fire<F>(engine, core, now);
  return {.next_look = thread.at_milestone() ? after_element(thread, now) : now, .taken = true};
}

[[gnu::always_inline]] inline Datapath::Offer Datapath::offer(const Turn& turn, PeCore& core,
                                                              Thread& thread, Cycles next_look,
                                                              bool host_copies) {
  using enum Thread::Form;
  const Thread::Form form = thread.form();
  if (form == kReceive && thread.keeps_form<kReceive>()) {
    return offer_shortly<kReceive>(turn, core, thread);
  }
  if (form == kSend && thread.keeps_form<kSend>()) {
    return offer_shortly<kSend>(turn, core, thread);
  }
  if (form == kRelay && thread.keeps_form<kRelay>()) {
    return offer_shortly<kRelay>(turn, core, thread);
  }
  if (form == kGeneral && thread.start() > turn.now) {
    return {.next_look = thread.start(), .taken = false};
  }
  return offer_in_full(thread, turn.now, next_look, host_copies);
}

[[gnu::always_inline]] inline Cycles Datapath::step(const Turn& turn, PeCore& core,
                                                    Cycles next_look, bool host_copies) {
  const auto& [engine, awake, now] = turn;
  if (free_ > now) [[unlikely]] {
    return std::min(next_look, free_);
  }
  for (Bits rest = live_ & awake; rest != 0;) {
    const unsigned priority = highest_bit(rest) / Thread::kPerPriority;
    if (priority <= number(Priority::kMain) && core.main_free > now) {
      return std::min(next_look, core.main_free);
    }
    const unsigned part = next_part(turns_, rest);
    const auto [when, taken] = offer(turn, core, at(part), next_look, host_copies);
    if (taken) [[likely]] {
      turns_[priority].set_winner(part);
      return when;
    }
    next_look = std::min(next_look, when);
    rest &= ~bit(part);
  }
  return next_look;
}

}  // namespace wafersim

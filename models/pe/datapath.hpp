// The one datapath that a PE's main thread and its microthreads share. In each cycle it goes to the
// thread of highest priority that can move, and threads of equal priority take turns.
#pragma once

#include <array>
#include <memory>
#include <utility>

#include "models/pe/thread.hpp"

namespace wafersim {

class Datapath {
 public:
  // The main thread's synchronous operation runs in the place after the microthreads.
  static constexpr unsigned kMainThread = kMicrothreads;

  explicit Datapath(PeCore& core) : core_(core) {}

  [[nodiscard]] bool idle() const { return live_ == 0; }
  [[nodiscard]] bool holds_main() const { return (live_ & bit(kMainThread)) != 0; }
  // False, once, after a FIFO has stopped a synchronous operation.
  bool take_main_result() { return std::exchange(main_completed_, true); }
  // Null if that thread has no live operation.
  [[nodiscard]] Thread* thread(unsigned index) const { return threads_[index].get(); }
  [[nodiscard]] Bits live() const { return live_; }
  void start(std::unique_ptr<Thread> thread);

  // Gives this cycle to a thread, if one can use it. Returns when to look again.
  Cycles step(Cycles now, bool host_copies);
  // When the element in progress is done.
  [[nodiscard]] Cycles free() const { return free_; }

  [[nodiscard]] bool leased() const { return leased_ != kNobody; }
  // Returns when to look again, or nothing if the lease has to end.
  std::optional<Cycles> renew_lease(Cycles now);
  void end_lease(Cycles now);

 private:
  static constexpr std::uint8_t kNobody = 0xff;

  Cycles ready(unsigned index, Cycles now);
  Cycles first_ready(Bits threads, Cycles now);
  Cycles serve(unsigned index, Cycles now, bool host_copies);
  void fire(unsigned index, Cycles now);
  void complete(unsigned index);

  PeCore& core_;
  Cycles free_;
  // Sets of threads.
  std::uint16_t live_ = 0;
  std::uint16_t on_fifos_ = 0;
  std::array<std::uint16_t, 4> by_priority_{};
  std::uint8_t leased_ = kNobody;
  bool main_completed_ = true;
  std::array<RoundRobin, 4> turns_;
  std::array<std::unique_ptr<Thread>, kMicrothreads + 1> threads_;
};

}  // namespace wafersim

// A thread's promise to compute one element every period. It computes them only when someone needs
// them, or when the lease ends.
#pragma once

#include <array>
#include <optional>

#include "models/pe/thread.hpp"

namespace wafersim {

class ThreadLease final : public TrainSource, public Recycled {
 public:
  // A lease of fewer elements costs more than stepping them.
  static constexpr std::int64_t kWorthwhile = 8;

  // For a thread whose next element is due now: whether a lease can replace that and the following
  // ones.
  static bool can_serve(const PeCore& core, const Thread& thread);
  ThreadLease(PeCore& core, Thread& thread) : core_(core), thread_(thread) {}

  [[nodiscard]] const Thread& thread() const { return thread_; }
  // Whether it keeps the thread's own pace, which leaves the datapath no gap.
  [[nodiscard]] bool is_solid() const { return beat_.period == own_period(); }
  // Whether it began beside a computing main thread, which then gets no further until it ends.
  [[nodiscard]] bool delays_main() const { return delays_main_; }
  // Returns when to review the lease.
  Cycles begin(Cycles now, bool must_be_solid);
  // Returns when to review it again, or nothing if stepping would now differ from the lease.
  std::optional<Cycles> renew(Cycles now);
  // Returns the time of the lease's last element, if it had any.
  std::optional<Cycles> end(Cycles now);

  std::optional<TrainPrefix> produce(std::int64_t words) override;

 private:
  [[nodiscard]] Cycles own_period() const { return thread_.operation_.period(); }
  [[nodiscard]] Wavelet input_at(std::size_t input, std::int64_t element) const {
    return first_inputs_[input].behind(element - first_element_);
  }
  [[nodiscard]] std::int64_t steady_elements(Beat beat, std::int64_t element);
  [[nodiscard]] bool gaps_are_counted(Beat beat) const;
  void compute_to(std::int64_t end);

  PeCore& core_;
  Thread& thread_;
  std::array<InputQueue*, 2> inputs_ = thread_.inputs();
  Queue* output_ = thread_.output();
  std::int64_t first_element_ = thread_.done();
  std::array<Wavelet, 2> first_inputs_{};
  Beat beat_;
  Cycles review_;
  // Statistics need every gap in a lease to have the same cause.
  Gap gap_{};
  bool delays_main_ = core_.main_free > core_.now();
};

}  // namespace wafersim

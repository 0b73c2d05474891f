// One live operation with a fabric or FIFO operand, on a microthread or on the main thread. It
// steps one element at a time or, under a lease, computes its elements only when someone needs
// them.
#pragma once

#include <array>
#include <optional>

#include "models/pe/fifos.hpp"
#include "models/pe/operation.hpp"
#include "models/pe/ramp.hpp"

namespace wafersim {

// The queues and FIFOs of an operation's streamed operands.
struct Streams {
  std::array<InputQueue*, 2> inputs{};
  Queue* output = nullptr;
  FabricOut out{};
  // By operand, the destination first.
  std::array<FifoState*, kOperands> fifos{};

  [[nodiscard]] bool uses_fifo() const {
    return fifos[0] != nullptr || fifos[1] != nullptr || fifos[2] != nullptr;
  }
};

class Thread final : public TrainSource, public Recycled<Thread> {
 public:
  // `index` is its place on the datapath.
  Thread(PeCore& core, unsigned index, const Instruction& instruction, const Operands& operands,
         std::int64_t length, const Streams& streams, const Async& async);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread() override;

  [[nodiscard]] unsigned index() const { return index_; }
  [[nodiscard]] const Operation& operation() const { return operation_; }
  [[nodiscard]] const Streams& streams() const { return streams_; }
  [[nodiscard]] const Async& async() const { return async_; }
  [[nodiscard]] std::int64_t done() const { return done_; }
  [[nodiscard]] bool finished() const { return done_ == operation_.length() || interrupted_; }
  // Whether a control wavelet ended it.
  [[nodiscard]] bool interrupted() const { return interrupted_; }

  // When its operands allow the next element.
  [[nodiscard, gnu::always_inline]] Cycles ready(Cycles now) {
    Cycles ready = start_;
    for (InputQueue* input : streams_.inputs) {
      if (input != nullptr) {
        ready = std::max(ready, input->queue.arrival(now));
      }
    }
    if (streams_.output != nullptr && ready != kNever) {
      ready = std::max(ready, streams_.output->room(now, {&core_.inbox, index_}));
    }
    return ready;
  }
  // Whether a FIFO is empty or full against it, which the FIFO then remembers.
  [[nodiscard]] bool fifo_refuses() const;
  void fire(Cycles now);
  // What has held it up, if its next element is not computed before `when`.
  [[nodiscard]] Gap hindrance(Cycles now, Cycles when) const;
  void trace(Cycles end) const;

  // For a thread whose next element is due now. A lease can replace that and the following ones.
  [[nodiscard]] bool wants_lease() { return done_ >= next_try_ && can_lease(); }
  void back_off();
  // Returns when to review the lease.
  Cycles begin_lease(Cycles now);
  // Returns when to review it again, or nothing if stepping would now differ from the lease.
  std::optional<Cycles> renew_lease(Cycles now);
  // Returns the time of the lease's last element, if it had any.
  std::optional<Cycles> end_lease(Cycles now);

  std::optional<TrainPrefix> produce(std::int64_t words) override;

 private:
  struct Lease : Recycled<Lease> {
    Beat beat;
    std::int64_t first_element = 0;
    std::array<Wavelet, 2> first_inputs{};
    // Statistics need every gap in a lease to have the same cause.
    Gap gap{};
  };

  bool can_lease();
  [[nodiscard]] Wavelet outgoing(Word result);
  [[nodiscard]] std::int64_t steady_elements(Beat beat, std::int64_t element);
  [[nodiscard]] bool gaps_are_counted(Beat beat) const;
  void compute_to(std::int64_t end);

  PeCore& core_;
  Cycles start_;
  std::int64_t done_ = 0;
  Streams streams_;
  TrainId train_ = kNoTrain;
  bool interrupted_ = false;
  std::uint8_t index_;
  Async async_;
  Operation operation_;
  // Leases that end early cost more than stepping, so each one doubles the wait for the next try.
  std::int64_t next_try_ = 0;
  int back_off_ = 1;
  std::unique_ptr<Lease> lease_;
};

}  // namespace wafersim

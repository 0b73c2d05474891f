// The second phase of spmv: partial sums travel west and east to the PEs that own their rows. Every
// route is one hop. A PE takes in each message whole, adds the leading sums that are its own to y,
// and sends the rest on as a message of its own.
#pragma once

#include <vector>

#include "kernels/spmv/phase.hpp"

namespace wafersim::spmv {

class RowPhase : private PhaseSetup {
 public:
  RowPhase(Wafer& wafer, Program& program, PhaseSetup setup);
  RowPhase(const RowPhase&) = delete;
  RowPhase& operator=(const RowPhase&) = delete;
  ~RowPhase() = default;

  // Binds the queues, where sums can then wait for a PE that is still in the phase before.
  void prepare(Pe& pe) const;
  // The accumulators must be complete, and y zero.
  void start(Pe& pe);
  void on_received(Pe& pe, std::size_t stream);
  void on_sent(Pe& pe, std::size_t stream);

 private:
  // The transfer of a message that is under way. An empty message is its length alone.
  enum class Part : std::uint8_t { kNone, kLength, kRows, kSums };
  // The entries of a buffer that are to be sent on.
  struct Rest {
    LocalIndex first = 0;
    LocalIndex count = 0;
  };
  // Message 0 is the PE's own list, and message k lies in buffer k mod 2.
  struct StreamState {
    std::uint16_t messages = 0;
    std::uint16_t received = 1;
    std::uint16_t sent = 0;
    Part receiving = Part::kNone;
    Part sending = Part::kNone;
    std::array<Rest, 2> rests{};
    bool goes_on = false;
  };
  // A PE's scalar variables.
  using State = std::array<StreamState, 2>;

  State& state_of(const Pe& pe) { return states_[grid.index(pe.at())]; }
  void split(Pe& pe);
  [[nodiscard]] Rest deliver(Pe& pe, const SumList& list, LocalIndex length) const;
  void proceed(Pe& pe, std::size_t stream, StreamState& state);
  void finish_if_done(Pe& pe, const State& both);

  std::vector<State> states_;
};

}  // namespace wafersim::spmv

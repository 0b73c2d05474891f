// The first phase of spmv: every PE sees its column's whole slice of x, and multiplies its block by
// it. A northbound and a southbound stream run at once. On each, the PEs take turns to multicast
// their segments, and hand the turn on through the switches.
#pragma once

#include <vector>

#include "kernels/spmv/phase.hpp"

namespace wafersim::spmv {

class ColumnPhase : private PhaseSetup {
 public:
  ColumnPhase(Wafer& wafer, Program& program, PhaseSetup setup);
  ColumnPhase(const ColumnPhase&) = delete;
  ColumnPhase& operator=(const ColumnPhase&) = delete;
  ~ColumnPhase() = default;

  // The accumulators must be zero.
  void start(Pe& pe);
  void on_received(Pe& pe, std::size_t stream);
  void on_sent(Pe& pe, std::size_t stream);

 private:
  // What a stream sends next.
  enum class Send : std::uint8_t { kSegment, kAdvance, kReset, kNothing };
  struct StreamState {
    std::uint16_t to_receive = 0;
    // The border between the non-empty columns that this stream has done and the rest.
    LocalIndex cursor = 0;
    Send next = Send::kSegment;
  };
  // A PE's scalar variables.
  struct State {
    std::array<StreamState, 2> streams;
    std::uint8_t running = 2;
    bool own_segment_done = false;
  };

  void route(Wafer& wafer, Coord at, const Stream& stream) const;
  State& state_of(const Pe& pe) { return states_[grid.index(pe.at())]; }
  void receive_or_send(Pe& pe, std::size_t stream);
  bool send_next(Pe& pe, std::size_t stream);
  void end_receiving(Pe& pe, std::size_t stream);
  void end_stream(Pe& pe);
  void multiply(Pe& pe, std::size_t stream, int segment, Array<float> x);

  std::vector<State> states_;
};

}  // namespace wafersim::spmv

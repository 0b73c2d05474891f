// One I/O channel. It serves a band of adjacent rows, one wavelet at a time in each direction, in
// the order of the host's array.
#pragma once

#include <sysc/communication/sc_port.h>
#include <sysc/kernel/sc_module.h>

#include <span>

#include "models/config.hpp"
#include "models/engine/clock.hpp"
#include "models/io/row_port.hpp"

namespace wafersim {

enum class Flow : std::uint8_t { kInbound, kOutbound };

// A channel's part in one command, in one direction.
struct Assignment {
  Command* command = nullptr;
  Ticks period;
  // The link wants to hear when so many words have been moved. 0 if it does not.
  std::int64_t checkpoint = 0;
};

// The host link as a channel sees it.
class LinkPort : public virtual sc_core::sc_interface {
 public:
  // Waits for the channel's next assignment.
  virtual Assignment take(Flow flow, int channel) = 0;
  virtual void reach_checkpoint(int channel) = 0;
  virtual void restart(int channel, Cycles from, Cycles to) = 0;
  // `first_word` is when the assignment's first word moved, if it had any.
  virtual void done(Flow flow, int channel, Cycles first_word) = 0;
};

class IoChannel final : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(IoChannel);
  IoChannel(const sc_core::sc_module_name& name, const Config& config, Clock& clock, int index,
            Axis band);

  sc_core::sc_port<LinkPort> link;
  // From north to south.
  sc_core::sc_port<RowPort, 0> rows;

 private:
  // The state of one direction.
  struct Pump {
    Ticks next;
    Cycles first_word;
    sc_core::sc_event row_known;
  };
  class Transfer;

  void run_inbound() { run(Flow::kInbound); }
  void run_outbound() { run(Flow::kOutbound); }
  void run(Flow flow);
  void move_words(Pump& pump, const Assignment& assignment, std::span<RowPort* const> targets);
  Ticks await_word(Pump& pump, Transfer& transfer, bool restarts);
  void wait_for(Ticks time) { clock_.wait_until(Cycles{time.count() / kTicksPerCycle}); }

  const Config& config_;
  Clock& clock_;
  int index_;
  Axis band_;
  Ticks command_period_;
};

}  // namespace wafersim

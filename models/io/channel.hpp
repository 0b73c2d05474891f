// One I/O channel. It serves a band of adjacent rows, one wavelet at a time in each direction, in
// the order of the host's array.
#pragma once

#include <sysc/communication/sc_port.h>
#include <sysc/kernel/sc_module.h>

#include <span>

#include "models/config.hpp"
#include "models/engine/clock.hpp"
#include "models/io/row_port.hpp"
#include "models/io/time_ledger.hpp"

namespace wafersim {

enum class Flow : std::uint8_t { kInbound, kOutbound };

// A channel's part in one command, in one direction.
struct Assignment {
  Command* command = nullptr;
  // The least time between this channel's words that keeps it within its share of the host link.
  Ticks link_period;
};

// The host link as a channel sees it.
class LinkPort : public virtual sc_core::sc_interface {
 public:
  // Waits for the channel's next assignment.
  virtual Assignment take(Flow flow, int channel) = 0;
  virtual void done(Flow flow, const TimeLedger& spent) = 0;
};

// The time that one word takes at `rate`.
Ticks word_period(BitRate rate, Hertz clock);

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
    sc_core::sc_event row_known;
    TimeLedger spent;
  };
  class Transfer;

  void run_inbound() { run(Flow::kInbound); }
  void run_outbound() { run(Flow::kOutbound); }
  void run(Flow flow);
  void move_words(Pump& pump, const Assignment& assignment, std::span<RowPort* const> targets);
  Ticks await_word(Pump& pump, Transfer& transfer, bool restarts);

  const Config& config_;
  Clock& clock_;
  int index_;
  Axis band_;
  Ticks period_;
};

}  // namespace wafersim

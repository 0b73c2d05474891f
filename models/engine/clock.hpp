// Ties cycles to SystemC's time. The host and the I/O channels act at the start of a cycle and the
// tiles in its middle, so their order never depends on SystemC's scheduler.
#pragma once

#include <sysc/kernel/sc_event.h>
#include <sysc/kernel/sc_time.h>

#include "base/units.hpp"
#include "models/engine/wheel.hpp"

namespace wafersim {

class Clock {
 public:
  Clock(Hertz frequency, Wheel& wheel);

  // The longest run that time can be counted for.
  [[nodiscard]] Cycles last_cycle() const { return last_cycle_; }
  [[nodiscard]] Cycles cycles(Seconds duration) const;
  [[nodiscard]] sc_core::sc_time start_of(Cycles cycle) const;

  // For SystemC threads.
  [[nodiscard]] Cycles now() const;
  void wait_until(Cycles cycle);
  void wait(const sc_core::sc_event& event);

  // Fires `event` at the start of the next cycle that the tiles have not run.
  void signal(sc_core::sc_event& event);

  // Fires when the wheel has something due.
  [[nodiscard]] const sc_core::sc_event& alarm() const { return alarm_; }
  void set_alarm();
  void cancel_alarm() { alarm_.cancel(); }
  // The wheel may run through all cycles before this one without giving way to SystemC.
  [[nodiscard]] Cycles horizon() const { return horizon_; }
  void open_horizon(Cycles limit);

 private:
  Hertz frequency_;
  Wheel& wheel_;
  sc_dt::uint64 period_;
  Cycles last_cycle_;
  Cycles horizon_;
  sc_core::sc_event alarm_;
};

}  // namespace wafersim

#include "models/engine/clock.hpp"

#include <sysc/kernel/sc_simcontext.h>
#include <sysc/kernel/sc_wait.h>

#include <algorithm>
#include <cmath>

namespace wafersim {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

Clock::Clock(Hertz frequency, Wheel& wheel)
    : frequency_(frequency),
      wheel_(wheel),
      period_(sc_time(1 / frequency.value, sc_core::SC_SEC).value()),
      // The I/O modules count fractions of a cycle in 64 bits, which is the tighter of two bounds.
      last_cycle_(
          std::min(std::int64_t{1} << 44, kNever.count() / static_cast<std::int64_t>(period_))) {}

Cycles Clock::cycles(Seconds duration) const {
  return Cycles{std::llround(duration.value * frequency_.value)};
}

sc_time Clock::start_of(Cycles cycle) const {
  const Cycles counted = std::min(cycle, last_cycle_ + 2_cycles);
  return sc_time::from_value(static_cast<sc_dt::uint64>(counted.count()) * period_);
}

Cycles Clock::now() const {
  return Cycles{static_cast<std::int64_t>(sc_time_stamp().value() / period_)};
}

void Clock::wait_until(Cycles cycle) {
  if (cycle > now()) {
    set_alarm();
    sc_core::wait(start_of(cycle) - sc_time_stamp());
  }
}

void Clock::wait(const sc_core::sc_event& event) {
  set_alarm();
  sc_core::wait(event);
}

void Clock::signal(sc_core::sc_event& event) {
  const Cycles when = std::max(wheel_.frontier(), now());
  event.notify(start_of(when) - sc_time_stamp());
  horizon_ = std::min(horizon_, when);
}

void Clock::set_alarm() {
  if (const Cycles due = wheel_.next_due(); due != kNever) {
    alarm_.notify(start_of(due) + sc_time::from_value(period_ / 2) - sc_time_stamp());
  }
}

void Clock::open_horizon(Cycles limit) {
  const sc_time next = sc_time_stamp() + sc_core::sc_time_to_pending_activity();
  const Cycles next_cycle{static_cast<std::int64_t>(next.value() / period_)};
  horizon_ = std::min(limit, std::max(next_cycle, now() + 1_cycles));
}

}  // namespace wafersim

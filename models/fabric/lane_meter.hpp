// Counts the wavelets that leave one lane by each port, and the cycles that they waited. The wait
// is the sum of the leaving times less the sum of the arrival times, which a lease can add in one
// go.
#pragma once

#include <array>

#include "models/fabric/beat.hpp"

namespace wafersim {

class LaneMeter {
 public:
  void enter(PortSet ports, Beat arrivals, std::int64_t count) {
    for (const Port port : ports) {
      waits_[number(port)] -= sum(arrivals, count);
    }
  }
  void leave(Port port, Beat departures, std::int64_t count) {
    wavelets_[number(port)] += count;
    waits_[number(port)] += sum(departures, count);
  }
  // For a wavelet that is still there when the run ends.
  void stop_waiting(PortSet ports, Cycles when) {
    for (const Port port : ports) {
      waits_[number(port)] += sum({when, {}}, 1);
    }
  }

  [[nodiscard]] std::int64_t wavelets(Port port) const { return wavelets_[number(port)]; }
  [[nodiscard]] Cycles stalls(Port port) const {
    return Cycles{static_cast<std::int64_t>(waits_[number(port)])};
  }

 private:
  // The sums may wrap around; their difference does not.
  static std::uint64_t sum(Beat beat, std::int64_t count) {
    return (static_cast<std::uint64_t>(beat.next.count()) * static_cast<std::uint64_t>(count)) +
           static_cast<std::uint64_t>(beat.period.count() * (count * (count - 1) / 2));
  }

  std::array<std::int64_t, kPorts> wavelets_{};
  std::array<std::uint64_t, kPorts> waits_{};
};

}  // namespace wafersim

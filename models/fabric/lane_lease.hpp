// A lane's promise to forward one train. A fast branch of a multicast takes each wavelet some
// cycles before the slowest branch lets it leave.
#pragma once

#include <array>

#include "models/fabric/beat.hpp"

namespace wafersim {

struct LaneLease {
  Beat pop;
  Wavelet first;
  std::array<Cycles, kPorts> lead{};
  // The ports that had taken `first` before the lease began.
  PortSet served;
  // By port: where the wavelets go from the next router.
  std::array<PortSet, kPorts> onward{};
  // When to look at it again, unless a neighbor departs from its promise before.
  Cycles review{};

  [[nodiscard]] PortSet ports() const { return first.ports(); }
  [[nodiscard]] Beat push(Port port) const {
    return {.next = pop.at(served.has(port) ? 1 : 0) - lead[number(port)], .period = pop.period};
  }
};

}  // namespace wafersim

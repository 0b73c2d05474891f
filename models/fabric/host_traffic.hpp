// What a router needs to know of the memcpy wavelets on its row's eastward links. They go before
// every other color, so they are never delayed, and each is known by its slot: the cycle in which
// it passes, or would pass, column 0.
#pragma once

#include "base/units.hpp"

namespace wafersim {

class HostTraffic {
 public:
  HostTraffic() = default;
  HostTraffic(const HostTraffic&) = delete;
  HostTraffic& operator=(const HostTraffic&) = delete;
  virtual ~HostTraffic() = default;

  // Whether a wavelet in `slot` crosses the link that leaves column `x` eastward.
  [[nodiscard]] virtual bool crosses(Cycles slot, int x) const = 0;

  // No slot after this one is taken yet.
  Cycles last_slot{-kNever.count()};
  // Leases on the row's eastward links, whose routers must hear of new slots.
  int leases = 0;
};

}  // namespace wafersim

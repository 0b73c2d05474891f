// What sits on the ramps of a wafer that is built without PEs, such as the sources and sinks of
// synthetic traffic. Each tile's device is woken under the id of the PE that it replaces.
#pragma once

#include <cstddef>

#include "base/units.hpp"

namespace wafersim {

class RampDevices {
 public:
  RampDevices() = default;
  RampDevices(const RampDevices&) = delete;
  RampDevices& operator=(const RampDevices&) = delete;
  virtual ~RampDevices() = default;

  // Returns when to look again.
  virtual Cycles step(std::size_t tile, Cycles now) = 0;
  // Ends every lease, with its acts before `now` done.
  virtual void settle(Cycles now) = 0;
};

}  // namespace wafersim

// A PE's step in the common case, which the wafer's loop takes in whole: a plain thread moves one
// word, while the main thread is busy or has nothing to do.
#pragma once

#include "models/pe/pe.hpp"

namespace wafersim {

[[gnu::always_inline]] inline Cycles Pe::step(const Turn& turn) {
  const bool main_is_called = (turn.awake & bit(kMainThreadBit)) != 0;
  if ((main_is_called && core_.main_free <= turn.now) || datapath_.leased() || host_.copying())
      [[unlikely]] {
    return step_in_full(turn.now);
  }
  return datapath_.step(turn, core_, main_is_called ? core_.main_free : kNever, false);
}

}  // namespace wafersim

// While no wavelet can pass between rows, or between columns, each strip of them can run for a long
// time by itself, with its state in the processor's nearest caches.
#pragma once

#include <algorithm>
#include <ranges>
#include <vector>

#include "models/engine/wheel.hpp"

namespace wafersim {

// Runs the actors through the cycles from `first`, which must be the next due, up to `end`.
// `strip_of` numbers their strips from 0. If every strip is `done` before the end, the host may
// react, so they run only as far as the last of them.
template <class StripOf, class RunCycle, class Done>
void run_in_strips(Wheel& wheel, Cycles first, Cycles end, int strips, StripOf strip_of,
                   RunCycle run_cycle, Done done) {
  std::vector<std::vector<Wheel::Due>> pending(static_cast<std::size_t>(strips));
  for (const Wheel::Due& due : wheel.take_all()) {
    pending[static_cast<std::size_t>(strip_of(due.actor))].push_back(due);
  }
  const auto run_each = [&](auto stops) {
    for (int strip = 0; strip < strips; ++strip) {
      std::vector<Wheel::Due>& own = pending[static_cast<std::size_t>(strip)];
      wheel.start_over(first, own);
      for (Cycles due = wheel.next_due(); due < end && !stops(strip); due = wheel.next_due()) {
        run_cycle(strip, due);
      }
      own = wheel.take_all();
    }
  };

  run_each(done);
  if (std::ranges::all_of(std::views::iota(0, strips), done)) {
    end = wheel.frontier();
  }
  run_each([](int /*strip*/) { return false; });

  std::vector<Wheel::Due> rest;
  for (const std::vector<Wheel::Due>& own : pending) {
    rest.insert(rest.end(), own.begin(), own.end());
  }
  wheel.start_over(wheel.frontier() - 1_cycles, rest);
}

}  // namespace wafersim

#include "models/fabric/beat.hpp"

#include <algorithm>
#include <ranges>

namespace wafersim {

namespace {

// A queue serves one act per cycle at most. So a beat that takes every cycle is in time for all of
// a forecast's listed acts if it is for the last of them.
[[gnu::always_inline]] inline std::int64_t acts_in_time(Cycles first, const Forecast& need) {
  const std::int64_t listed = need.skipped + need.listed;
  const auto slack = [&](std::int64_t act) { return first + Cycles{act} - need.at(act); };
  if (listed > 1 && slack(listed - 1) < 0_cycles) {
    return *std::ranges::partition_point(std::views::iota(std::int64_t{1}, listed),
                                         [&](std::int64_t act) { return slack(act) >= 0_cycles; });
  }
  const std::int64_t act = std::max<std::int64_t>(listed, 1);
  const Cycles loss = need.tail.period - 1_cycles;
  if (slack(act) < 0_cycles) {
    return act;
  }
  return loss > 0_cycles ? std::min(kUnbounded, act + (slack(act) / loss) + 1) : kUnbounded;
}

}  // namespace

std::int64_t steady_acts(Beat beat, std::span<const Forecast> needs, bool self_paced) {
  if (self_paced && beat.period == 1_cycles) {
    std::int64_t acts = kUnbounded;
    for (const Forecast& need : needs) {
      acts = std::min(acts, acts_in_time(beat.next, need));
    }
    return acts;
  }

  std::int64_t last_listed = 1;
  for (const Forecast& need : needs) {
    last_listed = std::max(last_listed, need.skipped + need.listed);
  }
  for (std::int64_t act = 1; act <= last_listed; ++act) {
    Cycles met;
    for (const Forecast& need : needs) {
      met = std::max(met, need.at(act));
    }
    if (met > beat.at(act) || (met < beat.at(act) && !self_paced)) {
      return act;
    }
  }

  // From here on every forecast is a straight line.
  std::int64_t acts = kUnbounded;
  bool paced = self_paced;
  for (const Forecast& need : needs) {
    const Cycles slack = beat.at(last_listed) - need.at(last_listed);
    const Cycles loss = need.tail.period - beat.period;
    if (loss > 0_cycles) {
      acts = std::min(acts, last_listed + (slack / loss) + 1);
    }
    paced = paced || (slack == 0_cycles && loss == 0_cycles);
  }
  return paced ? acts : last_listed + 1;
}

}  // namespace wafersim

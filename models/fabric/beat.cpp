#include "models/fabric/beat.hpp"

#include <algorithm>

namespace wafersim {

std::int64_t steady_acts(Beat beat, std::span<const Forecast> needs, bool self_paced) {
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

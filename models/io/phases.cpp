#include "models/io/phases.hpp"

#include <algorithm>
#include <map>

namespace wafersim {

std::vector<PhaseShare> PhaseLog::split(Cycles total) const {
  struct Change {
    Cycles when;
    Cause cause;
    int step;
  };
  std::vector<Change> changes{{total, kWaferWork, 0}};
  for (const auto& [cause, from, to] : spans_) {
    changes.push_back({std::min(from, total), cause, 1});
    changes.push_back({std::min(to, total), cause, -1});
  }
  std::ranges::sort(changes, {}, &Change::when);

  std::map<Cause, int> under_way;
  std::map<Cause, Cycles> spent;
  Cycles now;
  for (const auto& [when, cause, step] : changes) {
    if (when > now) {
      spent[under_way.empty() ? kWaferWork : under_way.begin()->first] += when - now;
      now = when;
    }
    under_way[cause] += step;
    if (under_way[cause] == 0) {
      under_way.erase(cause);
    }
  }

  std::vector<PhaseShare> shares;
  shares.reserve(spent.size());
  for (const auto& [cause, cycles] : spent) {
    shares.push_back({cause, cycles});
  }
  std::ranges::sort(shares, {}, [](const PhaseShare& share) {
    return std::pair{-share.cycles.count(), share.cause};
  });
  return shares;
}

}  // namespace wafersim

#include "kernels/collective/estimate.hpp"

#include <algorithm>
#include <cmath>

namespace wafersim::collective {
namespace {

struct Estimate {
  LineTree tree;
  Cycles time;
};

// How long a vector takes to pass one point: a link carries no more than its buffer in the time
// that a credit takes to come back.
Cycles streaming_time(const Config& config, int length) {
  const FabricConfig& fabric = config.fabric;
  const Cycles round_trip = fabric.hop_latency + fabric.credit_delay;
  return Cycles{std::max(ceil_div(length, std::min(fabric.link_width, config.pe.simd.basic32)),
                         ceil_div(length * round_trip.count(), fabric.buffer_depth))};
}

// Follows the first word of each message from the leaves to the root.
Estimate estimate(const Config& config, LineTree tree, int length) {
  const PeCosts& costs = config.pe.costs;
  const Cycles streaming = streaming_time(config, length);
  const Cycles ramps = (2 * config.fabric.ramp_latency) + 1_cycles;
  // When each PE begins its last operation.
  std::vector<Cycles> begins(static_cast<std::size_t>(tree.count()), costs.vector_setup);
  for (int parent = tree.count() - 1; parent >= 0; --parent) {
    Cycles ready = costs.vector_setup;
    for (int child = parent + 1; child < tree.end(parent); child = tree.end(child)) {
      const Cycles arrival = begins[static_cast<std::size_t>(child)] + ramps +
                             (config.fabric.hop_latency * (child - parent));
      const Cycles begin = begins[static_cast<std::size_t>(parent)] = std::max(ready, arrival);
      ready = begin + streaming + costs.loop + costs.vector_setup;
    }
  }
  return {.tree = std::move(tree), .time = begins[0] + streaming};
}

Estimate best_tree(const Config& config, Algorithm algorithm, int count, int length,
                   std::optional<int> group_size) {
  const auto with_groups_of = [&](int size) {
    return estimate(config, LineTree(algorithm, count, size), length);
  };
  Estimate best = with_groups_of(group_size.value_or(2));
  if (algorithm == Algorithm::kTwoPhase && !group_size) {
    // The two chains are shortest together near the square root.
    const int largest = 2 * static_cast<int>(std::sqrt(count));
    for (int size = 3; size <= largest; ++size) {
      if (Estimate other = with_groups_of(size); other.time < best.time) {
        best = std::move(other);
      }
    }
  }
  return best;
}

}  // namespace

Plan choose_plan(const Config& config, Size size, int length, std::optional<Algorithm> algorithm,
                 std::optional<int> group_size) {
  using enum Algorithm;
  std::optional<Plan> best;
  Cycles least = kNever;
  for (const Algorithm candidate : {kChain, kTree, kTwoPhase, kStar}) {
    if (algorithm.value_or(candidate) != candidate) {
      continue;
    }
    Estimate row = best_tree(config, candidate, size.width, length, group_size);
    Estimate column = best_tree(config, candidate, size.height, length, group_size);
    if (const Cycles time = row.time + column.time; time < least) {
      least = time;
      best = {.algorithm = candidate, .row = std::move(row.tree), .column = std::move(column.tree)};
    }
  }
  return *best;
}

}  // namespace wafersim::collective

// One color's buffer in one router, or one of the PE's output queues, with the route that leads on.
// A wavelet is routed as it enters: a change of route affects only those that enter later.
#pragma once

#include <array>
#include <memory>

#include "models/fabric/color_config.hpp"
#include "models/fabric/lane_meter.hpp"
#include "models/fabric/queue.hpp"

namespace wafersim {

// A lane's promise to forward one train. A fast branch of a multicast takes each wavelet some
// cycles before the slowest branch lets it leave.
struct LaneLease : Recycled<LaneLease> {
  Beat pop;
  Wavelet first;
  std::array<Cycles, kPorts> lead{};
  // The ports that had taken `first` before the lease began.
  PortSet served;
  // When to look at it again, unless a neighbor departs from its promise before.
  Cycles review{};
  // By port: where the wavelets go from the next router.
  std::array<PortSet, kPorts> onward{};

  [[nodiscard]] PortSet ports() const { return first.ports(); }
  [[nodiscard]] Beat push(Port port) const {
    return {.next = pop.at(served.has(port) ? 1 : 0) - lead[number(port)], .period = pop.period};
  }
};

struct Lane {
  // What only lanes with more than a plain route need.
  struct Features {
    ColorConfig config;
    // With several rx ports: the last arrival, to catch two at once.
    Cycles entered_at{-1};
    Port entered_from{};
    // When the rx port that the switch last turned to may enter.
    Cycles opens_at{};
  };

  Lane(Engine& engine, int capacity, Queue::Consumer consumer, Color lane_color)
      : queue(engine, capacity, consumer), color(lane_color) {}

  [[nodiscard]] bool swaps(Port from) const { return features && features->config.swaps(from); }

  // What a sender looks at comes first.
  [[no_unique_address]] Queue queue;
  Color color;
  // The route at the switch's present position.
  Route route;
  // The ports whose data wavelets enter without a closer look, and so can have a lease.
  PortSet open_to;
  // Null unless statistics are wanted.
  LaneMeter* meter = nullptr;
  // The lane that a link port, or the up ramp, leads into. Found at first use.
  std::array<Lane*, kLinkPorts.size()> next{};
  // The PE's queue for this color, if it has bound one.
  Queue* ramp = nullptr;
  std::unique_ptr<Features> features;
  std::unique_ptr<LaneLease> lease;
  bool is_output_queue = false;
  bool suspended = false;

  [[gnu::always_inline]] void admit(Wheel& wheel, Wavelet wavelet, Cycles arrival) {
    queue.push(wheel, wavelet, arrival);
    if (meter != nullptr) [[unlikely]] {
      meter->enter(wavelet.ports(), {arrival, {}}, 1);
    }
  }
  // Whether either neighbor on the way through `port` has a lease, which this lane could join.
  [[nodiscard]] bool has_beat_beside(Port port) {
    return queue.has_beats() || (port == Port::kRamp ? *ramp : next_by(port)->queue).has_beats();
  }
  // A wavelet that has just entered will need the lane after this one in a cycle or two.
  void prefetch_beyond() const {
    const Lane* after = next[*EachBit{route.tx.bits()} % next.size()];
    if (after != nullptr) {
      __builtin_prefetch(&after->queue);
      __builtin_prefetch(&after->next);
      // Its slots follow it.
      __builtin_prefetch(after + 1);
    }
  }
  Lane*& next_by(Port port) { return next[number(port) % next.size()]; }
};

}  // namespace wafersim

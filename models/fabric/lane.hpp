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
struct LaneLease {
  Beat pop;
  Wavelet first;
  std::array<Cycles, kPorts> lead{};
  // The ports that had taken `first` before the lease began.
  PortSet served;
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
  };

  Lane(Engine& engine, int capacity, Queue::Consumer consumer, Color lane_color)
      : queue(engine, capacity, consumer), color(lane_color) {}

  [[nodiscard]] bool swaps(Port from) const { return features && features->config.swaps(from); }

  Queue queue;
  Color color;
  bool is_output_queue = false;
  bool suspended = false;
  // Whether every wavelet that enters needs a closer look, which rules out a lease into this lane.
  bool inspects = false;
  // The route at the switch's present position.
  Route route;
  // The lane that a link port, or the up ramp, leads into. Found at first use.
  std::array<Lane*, kLinkPorts.size()> next{};
  // The PE's queue for this color, if it has bound one.
  Queue* ramp = nullptr;
  // Null unless statistics are wanted.
  LaneMeter* meter = nullptr;
  std::unique_ptr<Features> features;
  std::unique_ptr<LaneLease> lease;

  void admit(Wheel& wheel, Wavelet wavelet, Cycles arrival) {
    queue.push(wheel, wavelet, arrival);
    if (meter != nullptr) [[unlikely]] {
      meter->enter(wavelet.ports(), {arrival, {}}, 1);
    }
  }
  Lane*& next_by(Port port) { return next[number(port) % next.size()]; }
};

}  // namespace wafersim

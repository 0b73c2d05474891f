// Takes wavelets on from router to router while they flow, so that none waits for the wheel.
#pragma once

#include <span>
#include <vector>

#include "models/fabric/router_flow.hpp"

namespace wafersim {

// `Pes` wakes the PEs.
template <Waker Pes>
class Ripples {
 public:
  Ripples(Engine& engine, std::span<Router> routers, Pes& pes)
      : engine_(engine), routers_(routers), pes_(pes) {}

  [[gnu::always_inline, gnu::flatten]] void wake(ActorId actor, Bits parts, Cycles when) {
    if (ActorIds::is_pe(actor)) {
      pes_.wake(actor, parts, when);
    } else {
      stirred_.push_back(Stirred{actor, parts});
    }
  }
  [[nodiscard]] bool is_still() const { return stirred_.empty(); }

  // For a router that the wheel has woken.
  void stir(ActorId router) {
    routers_[number(router) / 2].heed_route_changes();
    stirred_.push_back({router, std::exchange(engine_.wheel.awake(router), 0)});
  }

  // Moves all that the routers woken so far can, and all that follows from it.
  [[gnu::always_inline]] void run() {
    const Cycles now = engine_.wheel.now();
    while (!stirred_.empty()) {
      const ActorId actor = stirred_.back().router;
      Bits lanes = stirred_.back().lanes;
      stirred_.pop_back();
      const std::size_t tile = number(actor) / 2;
      // The routers of a strip are in cache.
      if (engine_.barred_ports.empty()) [[unlikely]] {
        foresee(tile, lanes);
      }
      if (const Cycles when = routers_[tile].flow({engine_, lanes, now}, *this); when < kNever)
          [[unlikely]] {
        engine_.wheel.awake(actor) |= lanes;
        engine_.wheel.wake_rarely(actor, when);
      }
    }
  }

 private:
  struct Stirred {
    ActorId router;
    Bits lanes;
  };

  // A ripple that has made two like steps mostly goes on so, in lanes of the same place.
  [[gnu::always_inline]] void foresee(std::size_t tile, Bits lanes) {
    constexpr std::size_t kGap = 3;
    const std::size_t stride = tile - std::exchange(last_tile_, tile);
    if (stride == std::exchange(last_stride_, stride) &&
        tile + (4 * kGap * stride) < routers_.size()) {
      routers_[tile + (4 * kGap * stride)].prefetch_flow(Reach::kItself, lanes);
      routers_[tile + (3 * kGap * stride)].prefetch_flow(Reach::kOnePointer, lanes);
      routers_[tile + (2 * kGap * stride)].prefetch_flow(Reach::kTwoPointers, lanes);
      routers_[tile + (kGap * stride)].prefetch_flow(Reach::kThreePointers, lanes);
    }
  }

  Engine& engine_;
  std::span<Router> routers_;
  Pes& pes_;
  std::vector<Stirred> stirred_;
  std::size_t last_tile_ = 0;
  std::size_t last_stride_ = 0;
};

}  // namespace wafersim

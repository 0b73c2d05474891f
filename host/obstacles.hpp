// Follows a color through the routers of a wafer that has come to rest, to the place where it
// stops.
#pragma once

#include <optional>
#include <unordered_map>

#include "models/wafer.hpp"

namespace wafersim {

struct Obstacle {
  enum class Kind : std::uint8_t {
    // The router has no route that takes the color from `port`, or none that sends it there.
    kNoRx,
    kNoTx,
    kTeardown,
    // The route leads round in a circle.
    kLoop,
    // The route is whole, and this PE does not send or does not receive.
    kSender,
    kReceiver,
    // No streaming copy serves the color.
    kHost,
  };

  Kind kind{};
  Coord at;
  Color color{};
  Port port = Port::kRamp;
};

class ObstacleFinder {
 public:
  ObstacleFinder(Wafer& wafer, Cycles now) : wafer_(wafer), now_(now) {}

  // Why nothing of `color` comes down this PE's ramp.
  Obstacle upstream(Coord at, Color color);
  // Why the front wavelet of one of this router's lanes cannot leave.
  Obstacle downstream(Coord at, Lane& lane);

 private:
  // A lane to go on from, or the answer.
  struct Place {
    Coord at;
    Lane* lane;
  };
  using Step = std::variant<Place, Obstacle>;
  using Known = std::unordered_map<const Lane*, Obstacle>;

  Step step_up(Place place);
  Step step_down(Place place);
  Obstacle walk(Place start, Known& known, Step (ObstacleFinder::*step)(Place));

  Wafer& wafer_;
  Cycles now_;
  // Many PEs wait on one multicast, which is walked only once.
  Known upstream_;
  Known downstream_;
};

}  // namespace wafersim

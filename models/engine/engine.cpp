#include "models/engine/engine.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"

namespace wafersim {

void Engine::fault(Coord at, std::string_view what) const {
  const auto when = running ? fmt::format("cycle {}", wheel.now().count()) : "at load";
  throw Fault(fmt::format("PE ({}, {}), {}: {}", at.x, at.y, when, what));
}

void Engine::check_routable(Coord at, Color color) const {
  if (number(color) < kMostColors && ((input_streams | output_streams) & bit(number(color))) != 0) {
    fault(at, fmt::format("color {} carries a host stream, so programs must not route it",
                          number(color)));
  }
}

void Engine::check_flow(Coord at, Color color) const {
  if (flows) {
    fault(at,
          fmt::format("color {} shares a link, or changes its route or its queues while in use, "
                      "although every PE has promised to share no link",
                      number(color)));
  }
}

void Engine::check_disturbance(Coord at, Color color) const {
  if (wheel.now() >= undisturbed_until) {
    return;
  }
  if (flows) {
    fault(at, fmt::format("color {} changes its route or is torn down, although every PE has "
                          "promised to keep its column's routes",
                          number(color)));
  }
  fault(at, fmt::format("color {} shares a link, changes its route or carries a control wavelet, "
                        "although every PE has promised to talk only with its neighbors",
                        number(color)));
}

}  // namespace wafersim

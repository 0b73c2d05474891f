// Everything that a program can set for one color in one router.
#pragma once

#include <optional>
#include <string>

#include "models/config.hpp"
#include "models/fabric/filter.hpp"
#include "models/fabric/switch.hpp"

namespace wafersim {

struct ColorConfig {
  Route route;
  Switch switching{};
  std::optional<Filter> filter{};
  // With a flag set, this color takes the wavelets that arrive on that axis as color XOR 1, in
  // place of its own. With both set, the same holds for the ramp.
  bool swap_x = false;
  bool swap_y = false;
  // Starts suspended, as after a teardown wavelet but without running the handler.
  bool teardown = false;

  [[nodiscard]] bool swaps(Port from) const {
    if (!is_link(from)) {
      return swap_x && swap_y;
    }
    return from == Port::kWest || from == Port::kEast ? swap_x : swap_y;
  }
  // Whether there is nothing to remember beyond the route.
  [[nodiscard]] bool is_plain() const {
    return !switching.has_positions() && switching.pop == PopMode::kNoPop && !filter && !swap_x &&
           !swap_y && !route.rx.several();
  }
};

// Why programs may not use `color` on this machine, if so.
std::optional<std::string> objection_to(Color color, const FabricConfig& fabric);
// What this machine lacks to configure `color` so, if anything.
std::optional<std::string> objection_to(Color color, const ColorConfig& config,
                                        const FabricConfig& fabric);

}  // namespace wafersim

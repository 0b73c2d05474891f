#include "models/fabric/color_config.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wafersim {

std::optional<std::string> objection_to(Color color, const FabricConfig& fabric) {
  if (static_cast<int>(color) >= fabric.colors) {
    return fmt::format("color {} does not exist; this machine has 0 to {} (fabric.colors)",
                       number(color), fabric.colors - 1);
  }
  if (is_host_color(color)) {
    return fmt::format("color {} is reserved; host I/O uses 21, 22 and 23", number(color));
  }
  return std::nullopt;
}

std::optional<std::string> objection_to(Color color, const ColorConfig& config,
                                        const FabricConfig& fabric) {
  const auto lacks = [&](const char* what, const char* key) {
    return fmt::format("color {} {}, which this machine lacks ({})", number(color), what, key);
  };
  const Switch& switching = config.switching;
  if ((config.swap_x || config.swap_y) && !fabric.color_swap) {
    return lacks("uses color swap", "fabric.color_swap");
  }
  if (config.route.rx.several() && !fabric.multiple_rx) {
    return lacks("receives from several ports", "fabric.multiple_rx");
  }
  if (switching.has_positions() &&
      std::ranges::count(fabric.colors_without_switch, static_cast<int>(color)) != 0) {
    return lacks("needs a switch of its own", "fabric.colors_without_switch");
  }
  const auto sets_both = [](const SwitchPosition& position) { return position.rx && position.tx; };
  if (!fabric.switch_rx_and_tx && std::ranges::any_of(switching.positions, sets_both)) {
    return lacks("needs a switch position that sets both rx and tx", "fabric.switch_rx_and_tx");
  }
  if (switching.position > switching.positions.size() ||
      (switching.position != 0 && !switching.positions[switching.position - 1U].valid())) {
    return fmt::format("color {} starts at switch position {}, which is not set", number(color),
                       switching.position);
  }
  return objection_to(color, fabric);
}

}  // namespace wafersim

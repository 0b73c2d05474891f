// A color's route through one router, and the switch that control wavelets turn to change it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "models/fabric/control.hpp"
#include "models/fabric/wavelet.hpp"

namespace wafersim {

struct Route {
  PortSet rx;
  PortSet tx;
  bool operator==(const Route&) const = default;
};

// A side that a position does not name stays as it was in the position before.
struct SwitchPosition {
  std::optional<Port> rx{};
  std::optional<Port> tx{};

  [[nodiscard]] bool valid() const { return rx || tx; }
};

// When a router drops the command that it has executed from a control wavelet.
enum class PopMode : std::uint8_t { kNoPop, kAlways, kOnAdvance, kOnAdvanceOrNop };

struct Switch {
  // Positions 1 to 3. Position 0 is the color's base route.
  std::array<SwitchPosition, 3> positions{};
  // Whether advancing from the last valid position returns to 0.
  bool ring = false;
  PopMode pop = PopMode::kNoPop;
  std::uint8_t position = 0;

  [[nodiscard]] bool has_positions() const;
  [[nodiscard]] Route route(Route base) const;
  // The ports that are used in any position.
  [[nodiscard]] Route every_position(Route base) const;
  // Returns whether the switch moved.
  bool advance();
  // Returns whether the command is popped.
  bool execute(Opcode opcode);
  [[nodiscard]] bool pops(Opcode opcode, bool advanced) const;
};

}  // namespace wafersim

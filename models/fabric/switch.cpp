#include "models/fabric/switch.hpp"

#include <algorithm>

namespace wafersim {

bool Switch::has_positions() const {
  return std::ranges::any_of(positions, &SwitchPosition::valid);
}

Route Switch::route(Route base) const {
  for (std::size_t i = 0; i < position; ++i) {
    const SwitchPosition& change = positions[i];
    base.rx = change.rx ? PortSet{*change.rx} : base.rx;
    base.tx = change.tx ? PortSet{*change.tx} : base.tx;
  }
  return base;
}

Route Switch::every_position(Route base) const {
  for (const auto& [rx, tx] : positions) {
    base.rx = rx ? base.rx | PortSet{*rx} : base.rx;
    base.tx = tx ? base.tx | PortSet{*tx} : base.tx;
  }
  return base;
}

bool Switch::advance() {
  for (std::size_t i = position; i < positions.size(); ++i) {
    if (positions[i].valid()) {
      position = static_cast<std::uint8_t>(i + 1);
      return true;
    }
  }
  if (ring && position != 0) {
    position = 0;
    return true;
  }
  return false;
}

bool Switch::execute(Opcode opcode) {
  const bool advanced = opcode == Opcode::kAdvance && advance();
  if (opcode == Opcode::kReset) {
    position = 0;
  }
  return pops(opcode, advanced);
}

bool Switch::pops(Opcode opcode, bool advanced) const {
  switch (pop) {
    case PopMode::kNoPop:
      return false;
    case PopMode::kAlways:
      return true;
    case PopMode::kOnAdvance:
      return advanced;
    case PopMode::kOnAdvanceOrNop:
      return advanced || opcode == Opcode::kNop;
  }
  return false;
}

}  // namespace wafersim

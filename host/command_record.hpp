// What the host runtime remembers of each command that a driver issued.
#pragma once

#include <optional>

#include "base/units.hpp"
#include "models/io/command_kind.hpp"

namespace wafersim {

struct CommandRecord {
  CommandKind kind = CommandKind::kLaunch;
  Bytes bytes;
  Cycles issued;
  // Empty if the run ended first.
  std::optional<Cycles> returned;
  std::optional<Cycles> completed;
};

}  // namespace wafersim

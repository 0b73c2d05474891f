// How a kernel's own names and source lines enter the diagnosis of a hang. Each function may be
// missing, and may return an empty string.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/geometry.hpp"
#include "models/fabric/wavelet.hpp"

namespace wafersim {

struct Labels {
  // What a color carries at that tile, as in "flow next".
  std::function<std::string(Coord, Color)> flow{};
  // The place in the user's file, as in "halo.yaml:12", of that PE's live receive or send.
  std::function<std::string(Coord, Color, bool receives)> step{};
  // The same for a host command, by its number.
  std::function<std::string(std::int64_t)> command{};
};

}  // namespace wafersim

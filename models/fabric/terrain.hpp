// The what-ifs of the mesh: tiles and links that are dead, and links that are slow because they
// cross a die edge. Defects stop programs' colors only; host I/O is taken to be repaired.
#pragma once

#include <vector>

#include "models/config.hpp"
#include "models/fabric/wavelet.hpp"

namespace wafersim {

// By port.
inline constexpr std::array<Coord, kPorts> kSteps{
    {{-1, 0}, {1, 0}, {0, 1}, {0, -1}, {0, 0}, {0, 0}}};

// The neighbor of `at` beyond a link port. The ramp leads to the tile itself.
constexpr Coord neighbor(Coord at, Port port) {
  return {at.x + kSteps[number(port)].x, at.y + kSteps[number(port)].y};
}

class Terrain {
 public:
  // Throws InputError if a listed defect is not in the rectangle.
  Terrain(const Config& config, Size core);

  [[nodiscard]] bool has_defects() const { return !dead_.empty(); }
  [[nodiscard]] bool tile_is_dead(Coord at) const { return is_dead(at, Port::kRamp); }
  // Whether a wavelet cannot leave `at` that way. All links of a dead tile are dead, both ways.
  [[nodiscard]] bool is_dead(Coord at, Port port) const {
    return has_defects() && dead_[core_.index(at)].has(is_link(port) ? port : Port::kRamp);
  }

  [[nodiscard]] Cycles latency(Coord at, Port port) const;
  // From the router in column 0 to the one in column `x`.
  [[nodiscard]] Cycles eastward(int x) const {
    return (hop_latency_ * x) + (die_pitch_ != 0 ? die_latency_ * (x / die_pitch_) : Cycles{});
  }

 private:
  void kill(Coord at, Port port);
  void kill_tile(Coord at);

  Size core_;
  Cycles hop_latency_;
  Cycles ramp_latency_;
  int die_pitch_;
  Cycles die_latency_;
  std::vector<PortSet> dead_;
};

}  // namespace wafersim

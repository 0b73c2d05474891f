// Lays a workload on the mesh: which program each PE runs, and which connection each of its ends
// has. Flows are routed here.
#pragma once

#include <span>

#include "kernels/custom/pattern.hpp"
#include "kernels/custom/workload.hpp"
#include "kernels/routing/routing.hpp"

namespace wafersim::custom {

// The colors of the `host` flow, where it is used.
struct HostColors {
  std::optional<Color> inbound;
  std::optional<Color> outbound;
};

class Wiring {
 public:
  // `workload` must outlive it. Throws InputError.
  Wiring(const Workload& workload, const Config& config);

  // Null for a dead tile, and for one that no region holds.
  [[nodiscard]] const RegionProgram* program(std::size_t pe) const { return programs_[pe]; }
  // For an end of the PE's program; empty if the PE skips it.
  [[nodiscard]] std::optional<Color> color(std::size_t pe, std::size_t end) const;
  [[nodiscard]] Pattern pattern(std::size_t pe, std::size_t end) const;

  [[nodiscard]] const Routing& routing() const { return routing_; }
  [[nodiscard]] const HostColors& host_colors() const { return host_; }
  // Ends and paths that lead nowhere, on which a run will hang.
  [[nodiscard]] const std::vector<std::string>& flaws() const { return flaws_; }

  void configure(Wafer& wafer) const;
  // As in "flow next", or "".
  [[nodiscard]] std::string label(Coord at, Color color) const;

 private:
  void place_programs();
  void check_streams() const;
  void route(FlowId id);
  void find_destinations(FlowId id, Coord source);
  bool attach(Coord at, FlowId flow, bool receives, ConnectionId connection);
  [[nodiscard]] std::optional<std::size_t> find_end(Coord at, FlowId flow, bool receives) const;
  [[nodiscard]] bool skips(const RegionProgram& program, std::size_t end) const;
  void hold_colors_for_loose_ends(const RegionProgram& program, std::size_t end);

  const Workload& workload_;
  Size size_;
  Terrain terrain_;
  HostColors host_;
  Routing routing_;
  // By PE.
  std::vector<const RegionProgram*> programs_;
  std::vector<std::size_t> first_ends_;
  // For each PE in turn, by the ends of its program.
  std::vector<ConnectionId> connections_;
  std::set<FlowId> connected_flows_;
  // The programs that are sent words on a flow that they never receive.
  std::set<const RegionProgram*> deaf_;
  std::vector<Coord> destinations_;
  std::vector<std::string> flaws_;
};

}  // namespace wafersim::custom

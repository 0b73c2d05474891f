// The sources and sinks on the ramps of all tiles.
#pragma once

#include <vector>

#include "kernels/routing/routing.hpp"
#include "kernels/traffic/sink.hpp"
#include "kernels/traffic/source.hpp"
#include "models/wafer.hpp"

namespace wafersim::traffic {

struct FlowEnds {
  Coord from;
  Coord to;
  ConnectionId connection;
};

class Terminals final : public RampDevices {
 public:
  // `flows` are in the order of their sources, and their routes are set.
  Terminals(Wafer& wafer, const Load& load, const Routing& routing,
            std::span<const FlowEnds> flows);

  Cycles step(std::size_t tile, Cycles now) override;
  void settle(Cycles now) override;

  [[nodiscard]] const Tally& tally() const { return tally_; }
  // Whether the sinks got the messages that the sources sent, in order.
  [[nodiscard]] bool digests_agree() const;

 private:
  // No pattern brings more flows to one tile.
  static constexpr std::size_t kMostSinks = 4;
  struct Terminal {
    Source source;
    // Places in sinks_.
    std::array<std::uint32_t, kMostSinks> sinks{};
  };

  Tally tally_;
  SourceRules rules_;
  std::vector<Outflow> outflows_;
  // By flow.
  std::span<Sink> sinks_;
  std::vector<Terminal> terminals_;
};

}  // namespace wafersim::traffic

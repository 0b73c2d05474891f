// Most programs talk to their neighbors. A route of one hop that has its link to itself becomes a
// pipe: the sender's thread pushes straight into the receiver's input queue, which stands for the
// whole chain of queues, and both routers sleep. Anything that could disturb it lifts it first.
#pragma once

#include <span>
#include <vector>

#include "models/fabric/chain.hpp"
#include "models/fabric/pipe_keeper.hpp"
#include "models/pe/pe.hpp"

namespace wafersim {

class Pipes final : public PipeKeeper {
 public:
  Pipes(Engine& engine, std::span<Pe> pes) : engine_(engine), pes_(pes) {}

  void try_to_lay(Coord sender, Lane& output) override;
  void lift(Coord sender, Port port, ActorId actor) override;
  // For after a fault, when a router may have stopped.
  void lay_no_more() { laying_ = false; }
  // Between cycles: ends the pipe, with the moves before `now` done.
  void settle(Coord sender, Port port, Cycles now) { lift(sender, port, ActorId{}, now, false); }

 private:
  // A route from an output queue to an input queue in the next tile.
  struct Way {
    Pe& sender;
    Pe& receiver;
    Port port;
    Lane& output;
    Lane& first;
    Lane& second;
    InputQueue& input;
  };

  [[nodiscard]] Pe& pe(Coord at) const { return pes_[engine_.ids.core.index(at)]; }
  [[nodiscard]] Chain chain_of(const Way& way) const;
  void lift(Coord sender, Port port, ActorId actor, Cycles now, bool in_step);

  Engine& engine_;
  std::span<Pe> pes_;
  std::vector<Slot> scratch_;
  bool laying_ = true;
};

}  // namespace wafersim

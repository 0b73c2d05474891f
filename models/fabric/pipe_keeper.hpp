// What a router needs to know of pipes (see models/pe/pipes.hpp): how to get its lanes back.
#pragma once

#include "base/geometry.hpp"
#include "models/engine/wheel.hpp"
#include "models/fabric/wavelet.hpp"

namespace wafersim {

class Lane;

class PipeKeeper {
 public:
  PipeKeeper() = default;
  PipeKeeper(const PipeKeeper&) = delete;
  PipeKeeper& operator=(const PipeKeeper&) = delete;
  virtual ~PipeKeeper() = default;

  // Lays a pipe from this output queue, which no thread is using, if its route allows one.
  virtual void try_to_lay(Coord sender, Lane& output) = 0;
  // Ends the pipe that leaves `sender` by `port`, during the step of `actor`. That is a PE or
  // router at one of the pipe's ends, which has yet to move anything on it in this cycle.
  virtual void lift(Coord sender, Port port, ActorId actor) = 0;
};

}  // namespace wafersim

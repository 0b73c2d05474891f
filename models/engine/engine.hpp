// What all tiles of one run share: the machine's keys, the wheel, and the run's few counters.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/geometry.hpp"
#include "models/config.hpp"
#include "models/engine/arena.hpp"
#include "models/engine/wheel.hpp"
#include "models/fabric/terrain.hpp"
#include "models/fabric/train.hpp"
#include "models/instruments/instruments.hpp"

namespace wafersim {

// Within a cycle the tiles act row by row, each PE before its router, and then the memcpy rows.
struct ActorIds {
  Size core;

  [[nodiscard]] std::size_t tiles() const { return static_cast<std::size_t>(core.area()); }
  [[nodiscard]] std::size_t count() const { return number(row(core.height)); }
  [[nodiscard]] ActorId pe(Coord at) const { return static_cast<ActorId>(2 * core.index(at)); }
  [[nodiscard]] ActorId router(Coord at) const { return static_cast<ActorId>(number(pe(at)) + 1); }
  [[nodiscard]] ActorId row(int y) const {
    return static_cast<ActorId>((2 * tiles()) + static_cast<std::size_t>(y));
  }
};

struct Engine {
  Engine(Config machine, Size core, const Observation& observation)
      : config(std::move(machine)),
        ids{core},
        terrain(config, core),
        // A beat is one wavelet per period, which cannot describe a wider link.
        fabric_leases(config.engine.trains && config.fabric.link_width == 1),
        instruments(observation.statistics || observation.trace
                        ? std::make_unique<Instruments>(core, observation.trace)
                        : nullptr),
        wheel(ids.count()) {}

  // Reports something that real hardware would hide or leave undefined.
  [[noreturn]] void fault(Coord at, std::string_view what) const;

  // Streaming colors are routed by memcpy, not by programs.
  void check_routable(Coord at, Color color) const;

  // A row collects its PEs' answers to the host by a wavelet that passes them all.
  [[nodiscard]] Cycles answer_latency() const {
    return config.fabric.credit_delay * ids.core.width;
  }

  void note_movement(Cycles when) { last_movement = std::max(last_movement, when); }
  [[nodiscard]] Cycles last_activity() const { return std::max(last_movement, last_computation); }

  const Config config;
  const ActorIds ids;
  const Terrain terrain;
  const bool fabric_leases;
  // Null unless statistics or a trace are wanted.
  const std::unique_ptr<Instruments> instruments;
  // False while the program is being loaded.
  bool running = false;
  // The colors of streaming copies.
  Bits input_streams = 0;
  Bits output_streams = 0;
  // Whether a lane has several rx ports, which ties routers that are two links apart.
  bool merges = false;
  Wheel wheel;
  Trains trains;
  Arena arena;
  std::int64_t wavelet_hops = 0;
  // The last cycles in which a wavelet or command moved, and in which a main thread worked.
  Cycles last_movement;
  Cycles last_computation;
};

}  // namespace wafersim

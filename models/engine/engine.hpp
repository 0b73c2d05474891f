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

class PipeKeeper;

// In a PE's Wheel::awake(): its main thread may have a task to run.
inline constexpr unsigned kMainThreadBit = 63;
// Its router may have torn a color down.
inline constexpr unsigned kTeardownBit = 62;

// Within a cycle the tiles act row by row, each PE before its router, and then the memcpy rows.
struct ActorIds {
  // Among the tiles' ids in a batch.
  static constexpr Bits kPes = 0x5555'5555'5555'5555;

  Size core;
  // By port: from a tile's index to that of the tile beyond it.
  std::array<std::ptrdiff_t, kPorts> strides{-1, 1, core.width, -core.width, 0, 0};

  [[nodiscard]] std::size_t tiles() const { return static_cast<std::size_t>(core.area()); }
  [[nodiscard]] std::size_t count() const { return number(row(core.height)); }
  [[nodiscard]] static ActorId pe_of(std::size_t tile) { return static_cast<ActorId>(2 * tile); }
  // For the id of a PE or a router.
  [[nodiscard]] static bool is_pe(ActorId actor) { return number(actor) % 2 == 0; }
  [[nodiscard]] ActorId pe(Coord at) const { return pe_of(core.index(at)); }
  [[nodiscard]] ActorId router(Coord at) const { return static_cast<ActorId>(number(pe(at)) + 1); }
  [[nodiscard]] ActorId row(int y) const {
    return static_cast<ActorId>((2 * tiles()) + static_cast<std::size_t>(y));
  }
  // A memcpy row lies in column 0.
  [[nodiscard]] Coord place_of(ActorId actor) const {
    return actor < row(0) ? core.coord(number(actor) / 2)
                          : Coord{0, static_cast<int>(number(actor) - number(row(0)))};
  }
};

struct Engine {
  static constexpr std::int64_t kTilesInCache = 2048;

  Engine(Config machine, Size core, const Observation& observation, bool with_pes)
      : config(std::move(machine)),
        ids{core},
        terrain(config, core),
        has_pes(with_pes),
        is_large(core.area() > kTilesInCache),
        // A beat is one wavelet per period, which cannot describe a wider link.
        shortcuts(config.engine.trains && config.fabric.link_width == 1),
        instruments(observation.statistics || observation.trace
                        ? std::make_unique<Instruments>(core, observation.trace)
                        : nullptr),
        glides(shortcuts && !has_pes && !instruments),
        wheel(ids.count()) {}

  // Reports something that real hardware would hide or leave undefined.
  [[noreturn]] void fault(Coord at, std::string_view what) const;

  // Streaming colors are routed by memcpy, not by programs.
  void check_routable(Coord at, Color color) const;

  // For what lifts a pipe or can call a task, which PEs that run ahead could not follow.
  void check_disturbance(Coord at, Color color) const;
  // For what routers could not follow while wavelets flow.
  void check_flow(Coord at, Color color) const;

  // Whether only its neighbors can react to a tile at once, which blocks and strips both rely on.
  [[nodiscard]] bool acts_locally() const {
    return !merges && (input_streams | output_streams) == 0;
  }

  // A row collects its PEs' answers to the host by a wavelet that passes them all.
  [[nodiscard]] Cycles answer_latency() const {
    return config.fabric.credit_delay * ids.core.width;
  }

  [[gnu::always_inline]] void note_movement(Cycles when) {
    if (last_movement < when) [[unlikely]] {
      last_movement = when;
    }
  }
  // The cycle that the neighbors of the actor being stepped have reached too.
  [[nodiscard]] Cycles shared_now() const { return std::min(wheel.now(), sprint_now); }
  [[nodiscard]] Cycles last_activity() const { return std::max(last_movement, last_computation); }

  const Config config;
  const ActorIds ids;
  const Terrain terrain;
  const bool has_pes;
  // Whether the tiles' state outgrows the cache.
  const bool is_large;
  // Whether tiles may take leases, pipes and short ways in place of their general step.
  const bool shortcuts;
  // Null unless statistics or a trace are wanted.
  const std::unique_ptr<Instruments> instruments;
  // Whether wavelets may be taken through routers ahead of time.
  const bool glides;
  // Null unless routes can become pipes.
  PipeKeeper* pipes = nullptr;
  // While rows or columns are being run apart: the ports that lead from one to another.
  PortSet barred_ports;
  // Whether a wavelet for one of them waits for a later leg. Otherwise it breaks a promise.
  bool runs_a_leg = false;
  // Up to here, nothing upsets what is done ahead of time: the run goes on, no pipe is lifted, and
  // no route is rewritten or torn down. With PEs, that takes their promise.
  Cycles undisturbed_until;
  // During a sprint: the cycle of the PE that is furthest behind.
  Cycles sprint_now = kNever;
  // Whether routers move each wavelet as soon as its time is known, if that is before
  // `flows_until`. There are then no leases or pipes.
  bool flows = false;
  Cycles flows_until;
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
  // Lanes have one to themselves, which keeps each within a cache line.
  Arena lanes;
  std::int64_t wavelet_hops = 0;
  // The last cycles in which a wavelet or command moved, and in which a main thread worked.
  Cycles last_movement;
  Cycles last_computation;
};

// What the wheel's loop has at hand when it steps an actor.
struct Turn {
  Engine& engine;
  // The actor's Wheel::awake().
  Bits& awake;
  Cycles now;
};

}  // namespace wafersim

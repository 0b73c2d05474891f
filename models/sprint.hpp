// One strip, run apart from the wheel while its PEs keep a promise that leaves them no surprises.
// Each PE's threads are lent to a Runner, and what is due lies on an Agenda. Whatever a task does
// beyond starting transfers is done by the PE itself, and if that leaves it with more than
// transfers, the sprint ends.
#pragma once

#include <exception>
#include <functional>
#include <span>
#include <vector>

#include "models/engine/agenda.hpp"
#include "models/fabric/ripples.hpp"
#include "models/pe/pe.hpp"

namespace wafersim {

class Sprint {
 public:
  // Steps an actor that takes no part, and returns when to look at it again.
  using StepOther = std::function<Cycles(ActorId, Cycles)>;
  // Whether a PE is to be left to the wheel.
  using IsAside = bool (*)(const Pe&);
  struct Outcome {
    std::int64_t steps = 0;
    // Whether it could not begin, or a PE came to need more than a runner.
    bool gave_up = false;
    // What a step threw, and whose and when that was.
    std::exception_ptr exception;
    ActorId actor{};
    Cycles when;
  };

  // The strip has `size` tiles from `corner` on. `is_aside` may be null.
  Sprint(Engine& engine, std::span<Pe> pes, std::span<Router> routers, Coord corner, Size size,
         IsAside is_aside);

  // Runs from `first`, the wheel's next cycle, until `end` or until every PE has ended its launch.
  // All that is left is on the wheel again afterwards. Call it once.
  Outcome run(Cycles first, Cycles end, const StepOther& step_other);

 private:
  struct alignas(kCacheLine) Node : Agenda::Entry {
    // The PE's next_task().
    Cycles task = kNever;
    Pe* pe = nullptr;
    Runner runner;
  };
  // Tells the PEs of what has happened to their queues.
  struct Runners {
    Sprint& sprint;

    void wake(ActorId pe, Bits parts, Cycles when);
  };

  [[nodiscard]] std::size_t place_of(ActorId actor) const;
  void schedule(Node& node, Cycles when);
  [[nodiscard]] static Cycles due_of(const Node& node);
  bool join(Node& node);
  bool begin();
  void run_cycles(const StepOther& step_other);
  bool move_on(const StepOther& step_other);
  void step(Node& node);
  bool step_in_full(Node& node, Cycles now);
  void serve_wheel(const StepOther& step_other);
  void flow();
  void note_exception(ActorId actor);
  void finish();

  Engine& engine_;
  IsAside is_aside_;
  Cycles now_;
  Cycles end_;
  // Tasks may run ahead of now_ before this cycle.
  Cycles ahead_until_;
  std::size_t first_tile_;
  // A tile's distance from the first, times this, has the rows between them in its highest bits.
  std::uint64_t rows_per_tile_;
  // The tiles of each row that are not in the strip.
  std::size_t gap_;
  std::vector<Node> nodes_;
  Runners runners_{*this};
  Ripples<Runners> ripples_;
  Outcome outcome_;
  Agenda agenda_;
};

}  // namespace wafersim

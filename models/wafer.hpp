// The whole machine: the program rectangle's PEs and routers, a memcpy row for each row of them,
// the I/O channels and the host link. One SystemC process wakes the tiles and rows that are due.
#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <optional>
#include <set>
#include <span>

#include "models/fabric/ripples.hpp"
#include "models/io/host_link.hpp"
#include "models/pe/pipes.hpp"
#include "models/ramp_devices.hpp"

namespace wafersim {

// Destroying its modules would take quadratic time, so a wafer is left to the end of the process.
class Wafer final : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Wafer);
  // The name's length sets that of a million others; up to three letters cost no memory.
  Wafer(const sc_core::sc_module_name& name, const Config& config, const Placement& placement,
        const Observation& observation = {}, bool with_pes = true);

  [[nodiscard]] const Config& config() const { return engine_.config; }
  [[nodiscard]] const Placement& placement() const { return placement_; }
  [[nodiscard]] Size size() const { return placement_.core; }

  // The layout. A program must be complete before it is loaded.
  Program& add_program() { return programs_.emplace_back(engine_.config, symbols_); }
  void load(Coord at, const Program& program) { pe(at).load_program(program); }
  void set_color_config(Coord at, Color color, const ColorConfig& config);
  void set_route(Coord at, Color color, Route route) { set_color_config(at, color, {route}); }
  // Sets a color aside for streaming copies in that direction.
  void add_stream(CommandKind direction, Color color);

  // In place of programs, for a wafer without PEs.
  void attach(RampDevices& devices) { devices_ = &devices; }

  [[nodiscard]] bool has_pes() const { return engine_.has_pes; }
  [[nodiscard]] Pe& pe(Coord at) { return pes_[index(at)]; }
  [[nodiscard]] Router& router(Coord at) { return routers_[index(at)]; }
  [[nodiscard]] MemcpyRow& row(int y) { return rows_[static_cast<std::size_t>(y)]; }
  [[nodiscard]] const std::deque<Program>& programs() const { return programs_; }
  [[nodiscard]] const SymbolTable& symbols() const { return symbols_; }
  [[nodiscard]] HostLink& host_link() { return host_link_; }
  [[nodiscard]] Clock& clock() { return clock_; }
  [[nodiscard]] Engine& engine() { return engine_; }

  // Calls `visit` with each tile's place, row by row, once its lanes and queues are in cache.
  void for_each_tile(const std::function<void(Coord)>& visit);

  // Ends the layout, for a platform that calls sc_start() itself. A fault pauses SystemC.
  void start(Cycles limit = kNever);
  // Runs until someone calls sc_pause(), a tile faults, nothing can move, or `limit` is reached.
  // `on_progress` is called every few thousand steps.
  void run(Cycles limit, std::function<void(Cycles)> on_progress = {});
  // The first fault, if any, and the cycle at which it stopped the run: a little after its own.
  [[nodiscard]] std::exception_ptr fault() const { return fault_; }
  [[nodiscard]] Cycles stopped_at() const { return limit_; }
  // That fault leaves a step half done, so nothing else may be asked of the wafer after it.
  [[nodiscard]] bool is_out_of_memory() const { return out_of_memory_; }
  // Runs in blocks, and in strips, even where that does not pay, so that tests can compare orders.
  void always_run_in_blocks(int side) { forced_block_side_ = side; }
  // How often a tile or row was woken: the simulator's work, which leases are there to save.
  [[nodiscard]] std::int64_t steps() const { return steps_; }
  // Ends all leases and brings the counters up to the start of cycle `end`. Call it once.
  void settle(Cycles end);
  // Whether nothing has moved, or will, for some time before `now`.
  bool is_stuck(Cycles now);
  // After settling: lets the tiles run on by themselves, up to cycle `end`.
  void coast(Cycles end);

 private:
  [[nodiscard]] std::size_t index(Coord at) const;
  void build_tiles();
  void build_channels();
  void end_leases(Cycles now);
  void turn_wheel();
  // While strips run apart from `start`, it reports the mean of their times.
  void report_progress(Cycles start, std::int64_t strips_done = 0, std::int64_t strips = 1);
  void halt();
  Cycles window_end(Cycles first, Cycles horizon);
  bool advance_in_strips(Cycles due, Cycles horizon);
  bool run_as_promised(Cycles due, Cycles horizon);
  bool bar(PortSet ports, Cycles now);
  void run_rows(Cycles due, Cycles end);
  [[nodiscard]] bool all_promise(Promise promise) const;
  [[nodiscard]] bool nothing_is_queued() const;
  [[nodiscard]] bool queue_can_wait(Cycles now) const;
  void let_wavelets_flow(Cycles now);
  void end_flow();
  void run_columns(Cycles due, Cycles horizon);
  bool run_legs(Cycles due, Cycles horizon);
  [[nodiscard]] Size column_strip() const;
  bool run_to_rest(Cycles due, Cycles horizon, Size strip, bool (*is_aside)(const Pe&));
  bool sets_aside(ActorId actor, Cycles now);
  void run_strip(Coord corner, Size size, Cycles cycle);
  void sprint(Coord corner, Size size, Cycles cycle);
  void advance(Cycles due, Cycles horizon);
  void run_with_foresight(Cycles cycle);
  void prefetch_actor(ActorId actor, Reach reach);
  void prefetch_threads(Wheel::Batch batch);
  void serve(Wheel::Batch batch);
  Cycles step_rarely(ActorId actor, Cycles now);
  [[gnu::cold]] void note_fault(ActorId actor, Cycles now);
  [[gnu::cold]] void note_lack_of_memory();

  Placement placement_;
  Engine engine_;
  // Actors from this one on need step_rarely(): the rows, or all after a fault and while wavelets
  // flow.
  ActorId first_rare_;
  Clock clock_;
  std::vector<Axis> bands_;
  HostLink host_link_;
  std::deque<IoChannel> channels_;
  std::span<MemcpyRow> rows_;
  std::span<Router> routers_;
  std::span<Pe> pes_;
  std::optional<Pipes> pipes_;
  std::optional<Ripples<Wheel>> ripples_;
  RampDevices* devices_ = nullptr;
  SymbolTable symbols_;
  std::deque<Program> programs_;
  Cycles limit_ = kNever;
  std::function<void(Cycles)> on_progress_;
  std::int64_t steps_ = 0;
  std::int64_t next_report_ = 0;
  std::int64_t steps_per_cycle_ = 0;
  // When to look again whether the wafer can be run in strips.
  Cycles next_strips_;
  // The count of steps at which to try for a sprint again.
  std::int64_t next_sprint_ = 0;
  std::vector<ActorId> due_;
  // While strips are being run to rest: which PEs are put aside, and when those were due.
  bool (*is_aside_)(const Pe&) = nullptr;
  std::vector<Wheel::Due> aside_;
  std::optional<int> forced_block_side_;
  std::exception_ptr fault_;
  bool out_of_memory_ = false;
  std::pair<Cycles, ActorId> first_fault_{};
  std::set<ActorId> faulted_;
  sc_core::sc_event halt_;
};

}  // namespace wafersim

// Times a stretch of host commands on the wafer, as the vendor's benchmarks do. Counters are not
// aligned, so each PE also takes a reference reading when a broadcast reaches it.
#pragma once

#include "host/runtime.hpp"
#include "kernels/metrics.hpp"
#include "kernels/sync/timestamps.hpp"

namespace wafersim {

// The stretch of the simulator's clock between the earliest start and the latest end on any PE.
class Window {
 public:
  void open(const Pe& pe) { first_ = std::min(first_, pe.true_time()); }
  void close(const Pe& pe) { last_ = std::max(last_, pe.true_time()); }
  [[nodiscard]] Cycles length() const { return std::max(last_ - first_, Cycles{}); }

 private:
  Cycles first_ = kNever;
  Cycles last_;
};

class Stopwatch {
 public:
  // Exports f_tic and f_toc, and what read() needs.
  explicit Stopwatch(Program& program);
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() = default;

  // For the end of the sync. It also unblocks the command stream.
  void take_reference(Pe& pe) const;

  // The latest toc less the earliest tic, read back from the PEs. As in the vendor's scripts, the
  // broadcast from `broadcaster` is taken to need one cycle per hop.
  [[nodiscard]] static Cycles read(Runtime& runtime, Coord broadcaster);
  // The same stretch on the simulator's clock.
  [[nodiscard]] Cycles true_cycles() const { return window_.length(); }

 private:
  TimestampSlots readings_;
  TimestampSlots span_;
  TimestampSlots reference_;
  Window window_;
};

// Adds cycles_send, time_send_us and bandwidth_mb_s.
void report_bandwidth(Metrics& metrics, Cycles cycles, double bytes, Hertz clock);

}  // namespace wafersim

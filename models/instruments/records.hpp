// What the model counts and records when asked to. Coordinates are relative to the program
// rectangle, so the memcpy and buffer columns lie at x < 0 and x >= width.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/geometry.hpp"
#include "base/units.hpp"
#include "models/fabric/wavelet.hpp"
#include "models/io/command_kind.hpp"
#include "models/pe/ids.hpp"

namespace wafersim {

// They add up to the run's cycles.
struct PeCycles {
  // Running a task, an element of an operation, or a word of a host copy.
  Cycles busy;
  // With an operation or a copy under way that has no data.
  Cycles waiting;
  // With data to send, but no room for it.
  Cycles blocked;
  Cycles idle;
};

// One color's use of the link, or the ramp, that leaves a router by `port`.
struct LinkUse {
  Coord at;
  Port port{};
  Color color{};
  std::int64_t wavelets = 0;
  // The cycles that wavelets waited in the router to leave this way, summed over wavelets.
  Cycles stalls;
};

// One channel's part in one copy.
struct ChannelTransfer {
  int channel = 0;
  CommandKind kind{};
  // Its place among the driver's commands.
  std::int64_t command = 0;
  Cycles start;
  Cycles end;
  std::int64_t words = 0;
  // The part of that time in which words moved.
  Cycles busy;
  int restarts = 0;
};

// The west buffer of a row for H2D, or its east buffer for D2H, in words. The capacity includes the
// links of the memcpy columns.
struct BufferUse {
  int y = 0;
  CommandKind kind{};
  std::int64_t capacity = 0;
  std::int64_t words = 0;
  std::int64_t peak = 0;
};

struct Statistics {
  // Row by row.
  std::vector<PeCycles> pes;
  // Only those used. The wavelets of all but the ramps add up to the run's hops.
  std::vector<LinkUse> links;
  int channels = 0;
  // Those that ended before the run did.
  std::vector<ChannelTransfer> transfers;
  std::vector<BufferUse> buffers;
};

// Which tiles to trace, and from which cycle up to which.
struct TraceWindow {
  Coord origin;
  Size size;
  Cycles from;
  Cycles to = kNever;
  // Whether to record each wavelet, which keeps the window's routers from sleeping.
  bool wavelets = true;
};

struct TaskSpan {
  Coord at;
  TaskId task{};
  Cycles start;
  Cycles end;
};

// An operation with a fabric or FIFO operand, or a PE's part in a host copy.
struct OperationSpan {
  Coord at;
  // The main thread has none. Host copies run on microthread 0.
  std::optional<MicrothreadId> microthread;
  std::string_view name;
  std::optional<Color> receives;
  std::optional<Color> sends;
  std::int64_t elements = 0;
  Cycles start;
  Cycles end;
};

// A wavelet of a program's color leaves a router.
struct WaveletEvent {
  Coord at;
  Port port{};
  Color color{};
  bool control = false;
  Word word = 0;
  Cycles cycle;
};

// Spans that touch the window are kept whole; those still open at the end of the run end there.
struct Trace {
  static constexpr std::size_t kMostEvents = 5'000'000;

  std::vector<TaskSpan> tasks;
  std::vector<OperationSpan> operations;
  std::vector<WaveletEvent> wavelets;
  // The cycle from which events were dropped for being too many.
  std::optional<Cycles> cut_at;
};

// What to record besides the result. It never changes the result.
struct Observation {
  bool statistics = false;
  // A trace comes with statistics.
  std::optional<TraceWindow> trace{};
};

}  // namespace wafersim

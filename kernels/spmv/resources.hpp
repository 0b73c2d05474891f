// The colors, queues and task ids of spmv. They are the vendor's, except where a chip forbids them.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/needs.hpp"
#include "kernels/sync/allreduce.hpp"

namespace wafersim::spmv {

// One direction of traffic through a PE.
struct Stream {
  Port onward;
  // For senders in even and in odd columns.
  std::array<Color, 2> colors;
  QueueId input;
  QueueId output;
  // Run when a receive or a send has completed.
  TaskId received;
  TaskId sent;

  [[nodiscard]] Color color_from(int column) const {
    return colors[static_cast<std::size_t>(column) % 2];
  }
  [[nodiscard]] FabricIn in(const Pe& pe, int words) const {
    return {color_from(pe.at().x + 1), input, words};
  }
  [[nodiscard]] FabricOut out(const Pe& pe, int words) const {
    return {color_from(pe.at().x), output, words};
  }
  // Transfers run from two descriptor registers, which are loaded afresh each time.
  static void load_registers(Pe& pe) { pe.charge(2 * pe.costs().register_load); }
  [[gnu::always_inline]] void receive(Pe& pe, Op move, const MemoryDsd& dest) const {
    load_registers(pe);
    pe.start({move, dest, in(pe, dest.extents[0])},
             {.activate = received, .priority = Priority::kMedium});
  }
  [[gnu::always_inline]] void send(Pe& pe, Op move, const FabricOut& dest,
                                   const auto& source) const {
    load_registers(pe);
    pe.start({move, dest, source}, {.activate = sent, .priority = Priority::kHigh});
  }

  // The PEs of the column or row that lie before `at`, and whether any lies after it.
  [[nodiscard]] int upstream(Coord at, Size grid) const {
    return beyond(at, grid, opposite(onward));
  }
  [[nodiscard]] bool goes_on(Coord at, Size grid) const { return beyond(at, grid, onward) > 0; }

  static int beyond(Coord at, Size grid, Port port) {
    return std::array{at.x, grid.width - 1 - at.x, grid.height - 1 - at.y, at.y}[number(port)];
  }
};

// Each phase has two streams: first toward index 0, then away from it.
using StreamPair = std::array<Stream, 2>;
inline constexpr std::size_t kFalling = 0;
inline constexpr std::size_t kRising = 1;

inline constexpr Allreduce::Resources kSync{Color{7}, QueueId{5}, TaskId{9}};

// The northbound input is the first queue that host I/O leaves free. If that is queue 2 it shares
// its microthread with the output, which is idle until the last receive.
inline StreamPair column_streams(const Config& config) {
  const auto first_free = static_cast<QueueId>(config.memcpy.input_queues);
  return {{{Port::kNorth, {Color{1}, Color{1}}, first_free, QueueId{2}, TaskId{15}, TaskId{13}},
           {Port::kSouth, {Color{2}, Color{2}}, QueueId{4}, QueueId{3}, TaskId{16}, TaskId{14}}}};
}

// Where an output queue must drain before it changes color, this phase needs queues of its own.
inline StreamPair row_streams(const Config& config) {
  const bool own_queues = config.pe.data_tasks == DataTaskBinding::kQueue;
  const QueueId west = own_queues ? QueueId{1} : QueueId{2};
  const QueueId east = own_queues ? QueueId{4} : QueueId{3};
  return {{{Port::kWest, {Color{6}, Color{4}}, QueueId{7}, west, TaskId{18}, TaskId{19}},
           {Port::kEast, {Color{3}, Color{5}}, QueueId{6}, east, TaskId{17}, TaskId{20}}}};
}

inline Needs needs(const Config& config) {
  const auto [north, south] = column_streams(config);
  return {.input_queue = row_streams(config)[kFalling].input,
          .output_queue = kSync.queue,
          .local_task = kSync.join,
          .switches = {north.colors[0], south.colors[0], kSync.color}};
}

}  // namespace wafersim::spmv

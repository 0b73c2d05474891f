// The FIFO between one row and its I/O channel: the memcpy columns and any buffer columns, on the
// west for H2D or the east for D2H. Words pass in order, so it keeps only when each one was put in
// and taken out; their values stay in the host's array.
#pragma once

#include <sysc/kernel/sc_module.h>

#include "models/engine/engine.hpp"
#include "models/io/timeline.hpp"
#include "models/placement.hpp"

namespace wafersim {

enum class Edge : std::uint8_t { kWest, kEast };

class EdgeBuffer final : public sc_core::sc_module {
 public:
  EdgeBuffer(const sc_core::sc_module_name& name, Edge edge, const Engine& engine,
             const Placement& placement);

  // The words that the buffer columns hold, beyond those on the links.
  [[nodiscard]] std::int64_t storage() const { return storage_; }
  [[nodiscard]] Cycles latency() const { return to_cycle(latency_); }
  [[nodiscard]] std::int64_t words_from_channel() const { return channel_.size(); }
  // When the row moved each word.
  [[nodiscard]] const Timeline& slots() const { return row_; }

  // The earliest times for the channel's next words, and for the row's. Empty while they depend on
  // something that the other side has yet to do.
  [[nodiscard]] Run channel_ready(std::int64_t ahead = 0) const;
  [[nodiscard]] Run row_ready() const;
  void channel_moves(Run run) { channel_.append(run); }
  void row_moves(Run run) { row_.append(run); }

  // How many of the words of `wish` the channel can move on time. If the row is sure to follow the
  // channel from `row_free` on, and to keep up with it, that need not end at the buffer's capacity.
  [[nodiscard]] std::int64_t channel_room(Run wish, std::optional<Ticks> row_free) const;

  // Streamed output that no command has asked for yet takes places in the east buffer's storage.
  [[nodiscard]] Run parking_ready() const;
  void park(std::int64_t words) { peak_ = std::max(peak_, parked_ += words); }
  [[nodiscard]] std::int64_t parked() const { return parked_; }

  void forget_before(Cycles cycle);
  [[nodiscard]] BufferUse use(int y, Cycles end);

 private:
  [[nodiscard]] Run word_arrived(const Timeline& filler, std::int64_t word) const;
  [[nodiscard]] Run place_freed(const Timeline& drainer, std::int64_t word,
                                std::int64_t places) const;

  void measure_peak(Cycles end);

  Edge edge_;
  bool measures_;
  std::int64_t measured_ = 0;
  std::int64_t peak_ = 0;
  std::int64_t storage_;
  std::int64_t capacity_;
  std::int64_t parked_ = 0;
  Ticks latency_;
  Ticks credit_delay_;
  Timeline channel_;
  Timeline row_;
};

}  // namespace wafersim

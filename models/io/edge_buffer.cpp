#include "models/io/edge_buffer.hpp"

#include <algorithm>

#include "models/fabric/wavelet.hpp"

namespace wafersim {

EdgeBuffer::EdgeBuffer(const sc_core::sc_module_name& name, Edge edge, const Engine& engine,
                       const Placement& placement)
    : sc_module(name), edge_(edge), measures_(engine.instruments != nullptr) {
  const Config& config = engine.config;
  const FabricConfig& fabric = config.fabric;
  const bool west = edge == Edge::kWest;
  const int buffer_columns = west ? config.memcpy.west_buf : config.memcpy.east_buf;
  // A D2H word gets its place before its slot crosses the row, so the row's links count as well.
  const int row_links = west ? 0 : placement.core.width - 1;
  const int edge_links = west ? placement.west_links() : placement.east_links();
  const int ramps = west ? 0 : 2;
  storage_ = buffer_columns * (config.memcpy.buffer_size.count() / kWordBytes);
  capacity_ = storage_ + (std::int64_t{fabric.buffer_depth} *
                          (row_links + edge_links - buffer_columns + ramps));
  latency_ = to_ticks(engine.terrain.eastward(row_links) + (fabric.hop_latency * edge_links) +
                      (fabric.ramp_latency * ramps));
  credit_delay_ = to_ticks(fabric.credit_delay);
}

Run EdgeBuffer::word_arrived(const Timeline& filler, std::int64_t word) const {
  Run run = filler.from(word);
  run.start += latency_;
  return run;
}

Run EdgeBuffer::place_freed(const Timeline& drainer, std::int64_t word, std::int64_t places) const {
  Run run = drainer.from(word - places);
  run.start += word >= places ? credit_delay_ : Ticks{};
  return run;
}

Run EdgeBuffer::channel_ready(std::int64_t ahead) const {
  const std::int64_t word = channel_.size() + ahead;
  return edge_ == Edge::kWest ? place_freed(row_, word, capacity_) : word_arrived(row_, word);
}

Run EdgeBuffer::row_ready() const {
  return edge_ == Edge::kWest ? word_arrived(channel_, row_.size())
                              : place_freed(channel_, row_.size(), capacity_ - parked_);
}

Run EdgeBuffer::parking_ready() const {
  return parked_ < storage_ ? place_freed(channel_, row_.size(), storage_ - parked_) : Run{};
}

std::int64_t EdgeBuffer::channel_room(Run wish, std::optional<Ticks> row_free) const {
  std::int64_t words = 0;
  while (words < wish.words) {
    const Run ready = channel_ready(words);
    if (ready.words == 0) {
      break;
    }
    const Ticks slack = wish.at(words) - ready.start;
    const Ticks loss = ready.period - wish.period;
    if (slack < Ticks{}) {
      return words;
    }
    if (loss > Ticks{} && (slack / loss) + 1 < ready.words) {
      return std::min(wish.words, words + (slack / loss) + 1);
    }
    words += ready.words;
  }
  if (words >= wish.words) {
    return wish.words;
  }

  // The next word waits for the row's answer to the first one. If that comes in time, all later
  // answers do.
  const bool west = edge_ == Edge::kWest;
  const bool row_is_level = row_.size() == channel_.size() + (west ? 0 : capacity_ - parked_);
  if (row_free && row_is_level) {
    const Ticks answer = std::max(wish.start + (west ? latency_ : credit_delay_), *row_free) +
                         (west ? credit_delay_ : latency_);
    if (answer <= wish.at(words)) {
      return wish.words;
    }
  }
  return words;
}

// While words come and go at even spacing the fill only rises or only falls, so it peaks where
// either spacing changes.
void EdgeBuffer::measure_peak(Cycles end) {
  const Timeline& fills = edge_ == Edge::kWest ? channel_ : row_;
  const Timeline& drains = edge_ == Edge::kWest ? row_ : channel_;
  const std::int64_t filled = fills.count_before(end);
  while (measured_ < filled) {
    const Run fill = fills.from(measured_);
    const Run drain = drains.from(drains.count_by(fill.start));
    std::int64_t last = std::min(filled, measured_ + fill.words) - 1;
    std::int64_t turn = last;
    if (drain.words > 0) {
      last = std::clamp(fills.count_by(drain.last() - Ticks{1}) - 1, measured_, last);
      turn = std::clamp(fills.count_by(drain.start - Ticks{1}) - 1, measured_, last);
    }
    for (const std::int64_t word : {measured_, turn, std::min(turn + 1, last), last}) {
      peak_ = std::max(peak_, word + 1 - drains.count_by(fill.at(word - measured_)));
    }
    measured_ = last + 1;
  }
}

BufferUse EdgeBuffer::use(int y, Cycles end) {
  measure_peak(end);
  return {.y = y,
          .kind = edge_ == Edge::kWest ? CommandKind::kH2d : CommandKind::kD2h,
          .capacity = capacity_,
          .words = measured_ + parked_,
          .peak = peak_};
}

void EdgeBuffer::forget_before(Cycles cycle) {
  if (measures_) {
    measure_peak(cycle);
  }
  channel_.forget_before(cycle);
  row_.forget_before(cycle);
}

}  // namespace wafersim

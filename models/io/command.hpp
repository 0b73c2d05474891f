// One host command on its way through the link, the channels and the rows to the PEs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/geometry.hpp"
#include "base/units.hpp"
#include "models/fabric/wavelet.hpp"
#include "models/io/command_kind.hpp"
#include "models/io/timeline.hpp"

namespace wafersim {

enum class SymbolId : std::uint32_t {};

// Row-major sends each PE's words together. Column-major sends every PE's first word, then every
// PE's second, going down a column before moving east.
enum class Order : std::uint8_t { kRowMajor, kColMajor };

// Which PEs share one copy of the data on the wire.
enum class Broadcast : std::uint8_t { kNone, kAlongRows, kAlongColumns };

// Evenly spaced columns or rows.
struct Axis {
  int first = 0;
  int count = 0;
  int stride = 1;

  [[nodiscard]] int at(int index) const { return first + (index * stride); }
  [[nodiscard]] int last() const { return at(count - 1); }
  // How many lie before `position`.
  [[nodiscard]] int before(int position) const {
    return position <= first ? 0 : std::min(count, (position - first + stride - 1) / stride);
  }
  [[nodiscard]] bool has(int position) const {
    return position >= first && position <= last() &&
           (stride == 1 || (position - first) % stride == 0);
  }
};

// The host's array, seen by column, row and element of the region of interest.
struct HostView {
  // The command keeps the array alive until it completes.
  std::shared_ptr<Word> words;
  std::int64_t column_stride = 0;
  std::int64_t row_stride = 0;
  std::int64_t element_stride = 0;
  // Never written again, so PEs may share it in place of a copy.
  bool immutable = false;

  [[nodiscard]] Word* at(int column, int row, std::int64_t element) const {
    return words.get() + (column * column_stride) + (row * row_stride) + (element * element_stride);
  }
};

struct Command {
  CommandKind kind = CommandKind::kLaunch;
  // Its place among the driver's commands, from 0.
  std::int64_t sequence = 0;
  Axis columns;
  Axis rows;
  SymbolId symbol{};
  // Set for a streaming copy, in place of the symbol.
  std::optional<Color> stream;
  std::vector<Word> arguments;
  // Words per PE.
  std::int64_t length = 0;
  int element_bytes = kWordBytes;
  Order order = Order::kRowMajor;
  Broadcast broadcast = Broadcast::kNone;
  HostView host;

  // Set by the link: the least time between two words in a row, and when the channels got it.
  Ticks row_period;
  Cycles dispatched = kNever;
  // The PEs, and for a D2H the link, that have yet to finish it.
  std::int64_t unfinished = 0;
  // When the latest of them so far did.
  Cycles finished;

  // A row's share of the words is one stream. These say how its columns are laid out in it.
  [[nodiscard]] int stream_columns() const {
    return broadcast == Broadcast::kAlongRows ? 1 : columns.count;
  }
  [[nodiscard]] std::int64_t words_per_row() const { return length * stream_columns(); }
  [[nodiscard]] std::int64_t host_words() const {
    return words_per_row() * (broadcast == Broadcast::kAlongColumns ? 1 : rows.count);
  }
  [[nodiscard]] std::int64_t position(int column, std::int64_t element) const {
    if (broadcast == Broadcast::kAlongRows) {
      return element;
    }
    return order == Order::kRowMajor ? (column * length) + element
                                     : (element * columns.count) + column;
  }
  // For a broadcast along the row, the last column.
  [[nodiscard]] int column_at(std::int64_t position) const {
    if (broadcast == Broadcast::kAlongRows) {
      return columns.count - 1;
    }
    return static_cast<int>(order == Order::kRowMajor ? position / length
                                                      : position % columns.count);
  }
  [[nodiscard]] std::int64_t element_at(std::int64_t position) const {
    return order == Order::kRowMajor ? position % length : position / stream_columns();
  }
  // How many of a column's words lie before `end`.
  [[nodiscard]] std::int64_t elements_before(int column, std::int64_t end) const {
    const std::int64_t past = std::max<std::int64_t>(0, end - position(column, 0));
    return std::min(length, order == Order::kRowMajor ? past : ceil_div(past, stream_columns()));
  }
};

}  // namespace wafersim

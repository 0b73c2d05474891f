#include "study/trace/window.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace wafersim {
namespace {

using TextHalves = std::pair<std::string_view, std::string_view>;

std::optional<TextHalves> halves_around(std::string_view text, std::string_view separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) {
    return std::nullopt;
  }
  return TextHalves{trim(text.substr(0, at)), trim(text.substr(at + separator.size()))};
}

// The first index and the count.
std::optional<std::pair<int, int>> traced_indices(std::string_view text, int extent) {
  const auto index = [&](std::string_view end) {
    const std::int64_t written = parse_integer(end).value_or(extent);
    return written < 0 ? written + extent : written;
  };
  const auto [from, to] = halves_around(text, "..").value_or(TextHalves{text, text});
  const std::int64_t first = index(from);
  const std::int64_t last = index(to);
  if (first < 0 || last < first || last >= extent) {
    return std::nullopt;
  }
  return std::pair{static_cast<int>(first), static_cast<int>(last - first + 1)};
}

// Traced routers move wavelets one by one, and viewers slow down with many tracks.
Size default_traced_size(Size core) {
  constexpr int kSide = 16;
  const int width = std::min(core.width, kSide * kSide / std::min(core.height, kSide));
  return {width, std::min(core.height, kSide * kSide / width)};
}

std::pair<Coord, Size> traced_region(const std::optional<std::string>& text, Size core) {
  if (!text || *text == "all") {
    return {{}, text ? core : default_traced_size(core)};
  }
  const auto [x, y] = halves_around(*text, ",").value_or(TextHalves{});
  const auto columns = traced_indices(x, core.width);
  const auto rows = traced_indices(y, core.height);
  if (!columns || !rows) {
    throw InputError(
        fmt::format("--trace-region is '{}', but must be all, or X,Y within 0..{},0..{}, where "
                    "each is an index or a rising range",
                    *text, core.width - 1, core.height - 1));
  }
  return {{columns->first, rows->first}, {columns->second, rows->second}};
}

std::optional<Cycles> traced_moment(std::string_view text, Cycles if_empty, Hertz clock) {
  if (text.empty()) {
    return if_empty;
  }
  if (const auto cycles = parse_cycles(text)) {
    return std::min(*cycles, kNever);
  }
  if (const auto time = parse_seconds(text); time && time->value >= 0) {
    return Cycles{
        std::llround(std::min(time->value * clock.value, static_cast<double>(kNever.count())))};
  }
  return std::nullopt;
}

std::pair<Cycles, Cycles> traced_cycles(const std::string& text, Hertz clock) {
  if (const auto ends = halves_around(text, "..")) {
    const auto from = traced_moment(ends->first, Cycles{}, clock);
    const auto to = traced_moment(ends->second, kNever, clock);
    if (from && to && *from >= Cycles{} && *from < *to) {
      return {*from, *to};
    }
  }
  throw InputError(
      fmt::format("--trace-window is '{}', but must be a rising range of cycles or times, as in "
                  "1000..5000, 200us..1ms or 200us..",
                  text));
}

}  // namespace

TraceWindow read_trace_window(const TraceOptions& options, Size core, Hertz clock) {
  const auto [origin, size] = traced_region(options.region, core);
  const auto [from, to] = traced_cycles(options.window.value_or(".."), clock);
  return {origin, size, from, to};
}

}  // namespace wafersim

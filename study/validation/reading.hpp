// How a measured figure is read from a result: a metric, or a span of host commands.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wafersim {

struct FigureUnit {
  std::string_view name;
  // In microseconds or bytes per microsecond. Empty for cycles, whose length is the machine's.
  std::optional<double> size;
  bool is_rate = false;
};

// Null if there is no such unit.
const FigureUnit* find_figure_unit(std::string_view name);
std::vector<std::string> figure_unit_names();

struct Reading {
  enum class Until : std::uint8_t { kReturned, kCompleted };

  // A metric in cycles, us or MB/s. If empty, `commands` applies.
  std::string metric;
  // The first and last of the result's host commands; negative ones count from the end. The span
  // starts when the first is issued. Read as a rate, it is their bytes over that time.
  std::vector<int> commands;
  // A second span, if any, whose time and bytes are taken off.
  std::vector<int> less;
  Until until = Until::kReturned;
};

// Throws InputError if the result, which must be of a finished run, has no such figure.
double read_figure(const std::string& result_json, const Reading& reading, const FigureUnit& unit);

}  // namespace wafersim

// The figures in a result, and what their names say about them: a unit, and which way is better.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace wafersim {

using Datum = std::variant<std::monostate, std::int64_t, double, std::string>;

std::optional<double> number_of(const Datum& datum);
// With all the digits that tell it from its neighbors, or rounded for people.
std::string exact_text(const Datum& datum);
std::string short_text(const Datum& datum);

struct Figure {
  std::string name;
  Datum value;
};

struct ResultFigures {
  // As in "bandwidth_test on cs2"; empty if the scenario did not load.
  std::string subject;
  std::vector<Figure> metrics;
  // cycles, time_us and wavelet_hops.
  std::vector<Figure> whole_run;
  std::string bottleneck;
  std::string message;

  // Empty unless there is such a figure and it is a number.
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
};

// A metric that shares its name with a figure of the whole run gets "metrics." in front.
ResultFigures read_figures(const std::string& result_json);

// Empty for a plain count.
std::string_view unit_of(std::string_view figure);

enum class Better : std::uint8_t { kNeither, kHigher, kLower };
Better better_of(std::string_view figure);

}  // namespace wafersim

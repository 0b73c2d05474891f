#include "study/validation/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "study/figures.hpp"

namespace wafersim {
namespace {

constexpr auto kFigureUnits = std::to_array<FigureUnit>(
    {{"cycles", std::nullopt}, {"us", 1}, {"ms", 1e3}, {"MB/s", 1, true}, {"GB/s", 1e3, true}});

struct HostSpan {
  double microseconds = 0;
  double bytes = 0;
};

HostSpan host_span(const nlohmann::ordered_json& host, const std::vector<int>& ends,
                   Reading::Until until) {
  const auto count = static_cast<int>(host.size());
  const auto from_start = [&](int index) { return index < 0 ? index + count : index; };
  const int first = from_start(ends.front());
  const int last = from_start(ends.back());
  if (first < 0 || first > last || last >= count) {
    throw InputError(fmt::format("commands {} to {} are no span of the run's {} host commands",
                                 ends.front(), ends.back(), count));
  }
  const auto field = [&](int command, const char* name) {
    return host.at(static_cast<std::size_t>(command)).at(name).get<double>();
  };
  HostSpan span{field(last, until == Reading::Until::kReturned ? "returned_us" : "completed_us") -
                field(first, "issued_us")};
  for (int command = first; command <= last; ++command) {
    span.bytes += field(command, "bytes");
  }
  return span;
}

}  // namespace

const FigureUnit* find_figure_unit(std::string_view name) {
  const auto* const unit = std::ranges::find(kFigureUnits, name, &FigureUnit::name);
  return unit == kFigureUnits.end() ? nullptr : unit;
}

std::vector<std::string> figure_unit_names() {
  std::vector<std::string> names(kFigureUnits.size());
  std::ranges::transform(kFigureUnits, names.begin(), &FigureUnit::name);
  return names;
}

double read_figure(const std::string& result_json, const Reading& reading, const FigureUnit& unit) {
  const auto result = nlohmann::ordered_json::parse(result_json);
  const auto size_of = [&](const FigureUnit& each) {
    return each.size.value_or(result.at("time_us").get<double>() /
                              result.at("cycles").get<double>());
  };
  if (!reading.metric.empty()) {
    const std::optional<double> value = read_figures(result_json).number(reading.metric);
    const FigureUnit* const own = find_figure_unit(unit_of(reading.metric));
    if (!value || own == nullptr || own->is_rate != unit.is_rate) {
      throw InputError(fmt::format("the result has no metric {} that can be given in {}",
                                   reading.metric, unit.name));
    }
    return *value * (size_of(*own) / size_of(unit));
  }

  HostSpan span = host_span(result.at("host"), reading.commands, reading.until);
  if (!reading.less.empty()) {
    const HostSpan less = host_span(result.at("host"), reading.less, reading.until);
    span = {span.microseconds - less.microseconds, span.bytes - less.bytes};
  }
  if (span.microseconds <= 0) {
    throw InputError("the span of host commands takes no time");
  }
  return (unit.is_rate ? span.bytes / span.microseconds : span.microseconds) / size_of(unit);
}

}  // namespace wafersim

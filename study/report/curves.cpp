#include "study/report/curves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace wafersim {
namespace {

constexpr double kKneeMargin = 0.1;

// The kernels' own figures, the most telling first, and last the whole run's.
constexpr auto kHeadlines = std::to_array<std::string_view>(
    {"throughput", "pflops", "kernel_cycles", "bandwidth_mb_s", "metrics.cycles", "time_us"});

bool all_numbers(const TableColumn& column) {
  return std::ranges::all_of(column.cells,
                             [](const Datum& cell) { return number_of(cell).has_value(); });
}

std::set<Datum> distinct_cells(const TableColumn& column) {
  return {column.cells.begin(), column.cells.end()};
}

const TableColumn& choose_x(const SweepTable& table) {
  return *std::ranges::max_element(table.keys, {}, [](const TableColumn& key) {
    const std::size_t count = distinct_cells(key).size();
    return std::pair{count > 1 && all_numbers(key), count};
  });
}

}  // namespace

SweepCurves::SweepCurves(const SweepTable& sweep)
    : table(sweep), x(choose_x(sweep)), numeric(all_numbers(x)) {
  std::map<std::vector<Datum>, std::size_t> places;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::vector<Datum> others;
    others.reserve(table.keys.size());
    for (const TableColumn& key : table.keys) {
      others.push_back(&key == &x ? Datum{} : key.cells[row]);
    }
    const auto [place, fresh] = places.try_emplace(others, curves.size());
    (fresh ? curves.emplace_back() : curves[place->second]).push_back(row);
    curve_of_.push_back(place->second);
  }
  if (numeric) {
    const auto along = [&](std::size_t row) { return *number_of(x.cells[row]); };
    for (CurveRows& curve : curves) {
      std::ranges::sort(curve, {}, [&](std::size_t row) { return std::pair{along(row), row}; });
    }
    std::vector<double> values(curves.front().size());
    std::ranges::transform(curves.front(), values.begin(), along);
    logarithmic = looks_geometric(values);
  }
}

std::optional<double> SweepCurves::y(const TableColumn& figure, std::size_t row) const {
  return table.endings[row] == Ending::kOk ? number_of(figure.cells[row]) : std::nullopt;
}

// A figure that the sweep leaves unchanged says nothing about it, so the next one is tried.
const TableColumn* SweepCurves::headline() const {
  const TableColumn* constant = nullptr;
  for (const std::string_view name : kHeadlines) {
    const auto figure = std::ranges::find(table.figures, name, &TableColumn::name);
    std::set<double> values;
    for (std::size_t row = 0; figure != table.figures.end() && row < table.rows(); ++row) {
      if (const auto value = y(*figure, row)) {
        values.insert(*value);
      }
    }
    if (values.size() > 1) {
      return &*figure;
    }
    if (!values.empty() && constant == nullptr) {
      constant = &*figure;
    }
  }
  return constant;
}

CurveRows SweepCurves::ranked(const TableColumn& figure) const {
  const Better better = better_of(figure.name);
  CurveRows rows;
  for (std::size_t row = 0; better != Better::kNeither && row < table.rows(); ++row) {
    if (y(figure, row)) {
      rows.push_back(row);
    }
  }
  const double sign = better == Better::kHigher ? -1 : 1;
  std::ranges::sort(rows, {},
                    [&](std::size_t row) { return std::pair{sign * *y(figure, row), row}; });
  return rows;
}

std::optional<std::size_t> SweepCurves::best(const TableColumn& figure) const {
  const CurveRows rows = ranked(figure);
  return rows.empty() ? std::nullopt : std::optional{rows.front()};
}

std::optional<std::size_t> SweepCurves::knee(const TableColumn& figure) const {
  std::vector<CurveRows> untried = curves;
  for (const std::size_t top : numeric ? ranked(figure) : CurveRows{}) {
    CurveRows curve = std::exchange(untried[curve_of_[top]], {});
    std::erase_if(curve, [&](std::size_t row) { return !y(figure, row); });
    if (curve.empty()) {
      continue;
    }
    const double peak = *y(figure, top);
    const auto shortfall = [&](std::size_t row) { return std::abs(*y(figure, row) - peak); };
    if (shortfall(curve.back()) > shortfall(curve.front())) {
      std::ranges::reverse(curve);
    }
    const std::size_t first = *std::ranges::find_if(
        curve, [&](std::size_t row) { return shortfall(row) <= kKneeMargin * std::abs(peak); });
    if (first != curve.front() && first != curve.back()) {
      return first;
    }
  }
  return std::nullopt;
}

std::string SweepCurves::findings(const TableColumn& figure) const {
  const auto point_text = [&](std::size_t row) {
    std::vector<std::string> settings;
    settings.reserve(table.keys.size());
    for (const TableColumn& key : table.keys) {
      settings.push_back(cell_text(key, row));
    }
    return fmt::format("{}, at {}.", cell_text(figure, row), fmt::join(settings, ", "));
  };
  const auto leader = best(figure);
  if (!leader) {
    return "";
  }
  std::string text = "Best: " + point_text(*leader);
  if (const auto bend = knee(figure)) {
    text += fmt::format("\nKnee (the first point within {:.0f}% of its curve's best): {}",
                        kKneeMargin * 100, point_text(*bend));
  } else if (numeric) {
    text += "\nNo knee: each curve is flat, or improves to the end of the range.";
  }
  return text;
}

std::string cell_text(const TableColumn& column, std::size_t row) {
  const bool has_unit = column.heading() != column.name && number_of(column.cells[row]);
  return fmt::format("{} = {}{}", column.name, short_text(column.cells[row]),
                     has_unit ? ' ' + column.unit : "");
}

bool looks_geometric(std::span<const double> values) {
  if (values.size() < 3 || values.front() <= 0 || values.front() == values.back()) {
    return false;
  }
  double widest_gap = 0;
  double widest_ratio = 1;
  for (std::size_t i = 1; i < values.size(); ++i) {
    widest_gap = std::max(widest_gap, values[i] - values[i - 1]);
    widest_ratio = std::max(widest_ratio, values[i] / values[i - 1]);
  }
  return std::log(widest_ratio) / std::log(values.back() / values.front()) <
         widest_gap / (values.back() - values.front());
}

}  // namespace wafersim

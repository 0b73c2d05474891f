#include "study/sweep/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "study/sweep/range.hpp"

namespace wafersim {
namespace {

// Each kind of quantity has one unit, so that a script can rely on it whatever the values are.
std::pair<Datum, std::string_view> in_table_unit(const Value& value) {
  return std::visit(
      [&]<class Type>(const Type& held) -> std::pair<Datum, std::string_view> {
        if constexpr (std::is_same_v<Type, Cycles>) {
          return {held.count(), "cycles"};
        } else if constexpr (std::is_same_v<Type, Bytes>) {
          return {held.count(), "B"};
        } else if constexpr (std::is_same_v<Type, Seconds>) {
          return {tidy(held.value * 1e6), "us"};
        } else if constexpr (std::is_same_v<Type, Hertz>) {
          return {tidy(held.value / 1e6), "MHz"};
        } else if constexpr (std::is_same_v<Type, BitRate>) {
          return {tidy(held.per_second / 1e9), "Gbit/s"};
        } else if constexpr (std::is_arithmetic_v<Type> && !std::is_same_v<Type, bool>) {
          return {held, ""};
        } else {
          return {to_text(value), ""};
        }
      },
      value);
}

TableColumn key_column(const SweepPlan& plan, std::size_t axis) {
  const SweepAxis& swept = plan.axes()[axis];
  TableColumn column{.name = swept.key, .unit = {}, .cells = {}};
  for (std::size_t row = 0; row < plan.size(); ++row) {
    auto [datum, unit] = in_table_unit(swept.values[plan.position(row, axis)]);
    column.cells.push_back(std::move(datum));
    if (!unit.empty()) {
      column.unit = unit;
    }
  }
  return column;
}

void enter_figures(std::vector<TableColumn>& columns, const std::vector<Figure>& figures,
                   std::size_t row, std::size_t rows) {
  for (const auto& [name, value] : figures) {
    auto column = std::ranges::find(columns, name, &TableColumn::name);
    if (column == columns.end()) {
      column = columns.insert(column, {name, std::string(unit_of(name)), std::vector<Datum>(rows)});
    }
    column->cells[row] = value;
  }
}

std::string csv_field(const Datum& datum) {
  std::string text = exact_text(datum);
  if (number_of(datum)) {
    return text;
  }
  // A spreadsheet takes these for the start of a formula, even within quotes.
  if (trim(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0) {
    text.insert(0, "'");
  }
  if (text.find_first_of("\",;\t\r\n") == std::string::npos) {
    return text;
  }
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace

SweepTable::SweepTable(const SweepPlan& plan, std::span<const PointResult> results) {
  for (std::size_t axis = 0; axis < plan.axes().size(); ++axis) {
    keys.push_back(key_column(plan, axis));
  }
  std::vector<TableColumn> whole_run;
  std::set<std::string> subjects;
  for (const PointResult& result : results) {
    const ResultFigures read = read_figures(result.json);
    enter_figures(figures, read.metrics, rows(), results.size());
    enter_figures(whole_run, read.whole_run, rows(), results.size());
    status.cells.emplace_back(std::string(name_of(result.ending)));
    bottleneck.cells.emplace_back(read.bottleneck);
    message.cells.emplace_back(read.message);
    subjects.insert(read.subject);
    endings.push_back(result.ending);
  }
  figures.insert(figures.end(), whole_run.begin(), whole_run.end());
  subjects.erase("");
  subject = subjects.size() == 1 ? *subjects.begin() : "";
}

std::vector<const TableColumn*> SweepTable::columns() const {
  std::vector<const TableColumn*> all;
  const auto address = [](const TableColumn& column) { return &column; };
  std::ranges::transform(keys, std::back_inserter(all), address);
  all.push_back(&status);
  std::ranges::transform(figures, std::back_inserter(all), address);
  all.insert(all.end(), {&bottleneck, &message});
  return all;
}

std::string results_csv(const SweepTable& table) {
  const std::vector<const TableColumn*> columns = table.columns();
  std::string csv;
  for (std::size_t line = 0; line <= table.rows(); ++line) {
    for (const TableColumn* column : columns) {
      csv += csv_field(line == 0 ? column->heading() : column->cells[line - 1]);
      csv += column == columns.back() ? '\n' : ',';
    }
  }
  return csv;
}

bool is_results_csv(std::string_view text) {
  return text.substr(0, text.find('\n')).ends_with(",wavelet_hops,bottleneck,message");
}

}  // namespace wafersim

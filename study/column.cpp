#include "study/column.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace wafersim {

std::string TableColumn::heading() const {
  return unit.empty() || unit == name ? name : fmt::format("{} ({})", name, unit);
}

bool TableColumn::is_numeric() const {
  return std::ranges::any_of(cells, [](const Datum& cell) { return number_of(cell).has_value(); });
}

std::string columns_text(const std::vector<const TableColumn*>& columns) {
  std::vector<std::string> lines(columns.front()->cells.size() + 1);
  for (const TableColumn* column : columns) {
    std::vector<std::string> texts{column->heading()};
    std::ranges::transform(column->cells, std::back_inserter(texts), short_text);
    const std::size_t width = std::ranges::max(texts, {}, &std::string::size).size();
    const bool numeric = column->is_numeric();
    for (std::size_t line = 0; line < lines.size(); ++line) {
      lines[line] += numeric ? fmt::format("{:>{}}  ", texts[line], width)
                             : fmt::format("{:<{}}  ", texts[line], width);
    }
  }
  std::string text;
  for (const std::string& line : lines) {
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace wafersim

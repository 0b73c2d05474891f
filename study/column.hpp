// One column of a table that is shown on a terminal or in a report.
#pragma once

#include <string>
#include <vector>

#include "study/figures.hpp"

namespace wafersim {

struct TableColumn {
  std::string name;
  std::string unit;
  // One for each row.
  std::vector<Datum> cells;

  // As in "memcpy.channel_rate (Gbit/s)".
  [[nodiscard]] std::string heading() const;
  // Whether any cell is a number.
  [[nodiscard]] bool is_numeric() const;
};

// Aligned for a terminal, with numbers to the right.
std::string columns_text(const std::vector<const TableColumn*>& columns);

}  // namespace wafersim

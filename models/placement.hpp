// Where the program rectangle lies on the fabric. It is framed by a border one tile wide, by the
// memcpy columns, and by any buffer columns.
#pragma once

#include "base/geometry.hpp"
#include "models/config.hpp"

namespace wafersim {

struct Placement {
  static constexpr int kBorder = 1;
  static constexpr int kWestMemcpyColumns = 3;
  static constexpr int kEastMemcpyColumns = 2;

  Size dims;
  Coord offsets;
  Size core;

  // Links between the west border and the program's first column.
  [[nodiscard]] int west_links() const { return offsets.x; }
  // Links between the program's last column and the east border.
  [[nodiscard]] int east_links() const { return dims.width - offsets.x - core.width; }
};

// Fills in the defaults for dims and offsets. Throws InputError if the program does not fit.
Placement place(const Config& config, Size core);

}  // namespace wafersim

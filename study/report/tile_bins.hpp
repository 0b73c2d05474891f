// Groups the tiles of the program's rows into the cells of a heat map, so that a page's size does
// not grow with the wafer. No cell spans two zones of columns.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "models/placement.hpp"

namespace wafersim {

// Adjacent columns with one purpose, numbered from the program's first.
struct ColumnZone {
  std::string_view name;
  int first = 0;
  int count = 0;
};

class TileBins {
 public:
  TileBins(const Placement& placement, const MemcpyConfig& memcpy);

  // From west to east.
  [[nodiscard]] const std::vector<ColumnZone>& zones() const { return zones_; }
  // The tiles in one cell. A zone's last column of cells, and the last row, may have fewer.
  [[nodiscard]] Size bin() const { return bin_; }
  [[nodiscard]] Size cells() const { return cells_; }
  [[nodiscard]] std::size_t cell_of(Coord at) const;

 private:
  std::vector<ColumnZone> zones_;
  Size bin_;
  Size cells_;
  // For each column of the fabric.
  std::vector<int> cell_columns_;
};

}  // namespace wafersim

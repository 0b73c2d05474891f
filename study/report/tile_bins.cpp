#include "study/report/tile_bins.hpp"

namespace wafersim {
namespace {

int tiles_per_cell(int tiles) {
  constexpr int kMostCells = 200;
  return static_cast<int>(ceil_div(tiles, kMostCells));
}

}  // namespace

TileBins::TileBins(const Placement& placement, const MemcpyConfig& memcpy)
    : bin_{tiles_per_cell(placement.dims.width), tiles_per_cell(placement.core.height)},
      cells_{0, static_cast<int>(ceil_div(placement.core.height, bin_.height))} {
  int next = -placement.west_links();
  const auto add = [&](std::string_view name, int count) {
    if (count == 0) {
      return;
    }
    zones_.push_back({name, next, count});
    next += count;
    for (int column = 0; column < count; ++column) {
      cell_columns_.push_back(cells_.width + (column / bin_.width));
    }
    cells_.width = cell_columns_.back() + 1;
  };
  add("edge", placement.west_links() - Placement::kWestMemcpyColumns - memcpy.west_buf);
  add("buffer", memcpy.west_buf);
  add("memcpy", Placement::kWestMemcpyColumns);
  add("program", placement.core.width);
  add("memcpy", Placement::kEastMemcpyColumns);
  add("buffer", memcpy.east_buf);
  add("edge", placement.east_links() - Placement::kEastMemcpyColumns - memcpy.east_buf);
}

std::size_t TileBins::cell_of(Coord at) const {
  const auto column = static_cast<std::size_t>(at.x - zones_.front().first);
  return cells_.index({cell_columns_.at(column), at.y / bin_.height});
}

}  // namespace wafersim

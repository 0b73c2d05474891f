// Places and rectangles on the wafer. The origin is the north-west corner and y grows southward.
#pragma once

#include <cstddef>
#include <cstdint>

namespace wafersim {

struct Coord {
  int x = 0;
  int y = 0;
  bool operator==(const Coord&) const = default;
};

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;

  [[nodiscard]] constexpr std::int64_t area() const { return std::int64_t{width} * height; }
  [[nodiscard]] constexpr bool contains(Coord at) const {
    return at.x >= 0 && at.y >= 0 && at.x < width && at.y < height;
  }
  // The position of `at` when the rectangle is listed row by row.
  [[nodiscard]] constexpr std::size_t index(Coord at) const {
    return static_cast<std::size_t>((std::int64_t{at.y} * width) + at.x);
  }
  [[nodiscard]] constexpr Coord coord(std::size_t index) const {
    const auto columns = static_cast<std::size_t>(width);
    return {static_cast<int>(index % columns), static_cast<int>(index / columns)};
  }
};

// Two neighbors.
struct Link {
  Coord from;
  Coord to;
  bool operator==(const Link&) const = default;
};

// Calls `visit` with every place of the rectangle, row by row.
template <class Visit>
void for_each_coord(Size size, Visit visit) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      visit(Coord{x, y});
    }
  }
}

}  // namespace wafersim

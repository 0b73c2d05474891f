// How to draw a sweep and what to point out in it: the axes, the curves, the best point, the knee.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "study/sweep/table.hpp"

namespace wafersim {

// The rows that differ only in the key along the x axis, from left to right.
using CurveRows = std::vector<std::size_t>;

class SweepCurves {
 public:
  // `sweep` must outlive this.
  explicit SweepCurves(const SweepTable& sweep);

  const SweepTable& table;
  // The numeric key with the most values; without one, the key with the most values.
  const TableColumn& x;
  bool numeric = false;
  bool logarithmic = false;
  std::vector<CurveRows> curves;

  // The figure that the sweep is about. Null if no point is ok.
  [[nodiscard]] const TableColumn* headline() const;
  // Empty unless the point is ok and has this figure.
  [[nodiscard]] std::optional<double> y(const TableColumn& figure, std::size_t row) const;
  // Empty for a figure that is neither better high nor better low. The first of equals wins.
  [[nodiscard]] std::optional<std::size_t> best(const TableColumn& figure) const;
  // Coming from a curve's worse end, the first point within 10% of its best. If that is either end,
  // the curve is flat or still improving, and has none. This is that of the best curve with one.
  [[nodiscard]] std::optional<std::size_t> knee(const TableColumn& figure) const;
  // The best point and the knee in words.
  [[nodiscard]] std::string findings(const TableColumn& figure) const;

 private:
  // The rows that have the figure, the best first.
  [[nodiscard]] CurveRows ranked(const TableColumn& figure) const;

  // For each row, its place in `curves`.
  std::vector<std::size_t> curve_of_;
};

// As in "memcpy.channel_rate = 7 Gbit/s".
std::string cell_text(const TableColumn& column, std::size_t row);

// Whether rising `values` are spread more evenly on a logarithmic axis than on a linear one.
bool looks_geometric(std::span<const double> values);

}  // namespace wafersim

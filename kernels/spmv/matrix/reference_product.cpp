#include "kernels/spmv/matrix/reference_product.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/errors.hpp"

namespace wafersim::spmv {
namespace {

// The relative error of one f32 rounding, and a little for the reference's own.
constexpr double kRoundoff = 0x1p-24 + 0x1p-51;
// A product that underflows is off by less than this, however small it is.
constexpr auto kUnderflow = static_cast<double>(std::numeric_limits<float>::denorm_min());
constexpr auto kLargest = static_cast<double>(std::numeric_limits<float>::max());

}  // namespace

ReferenceProduct::ReferenceProduct(const SparseMatrix& matrix, std::span<const float> x) {
  const std::span<const Entry> entries = matrix.entries();
  for (auto first = entries.begin(); first != entries.end();) {
    const auto last = std::find_if(first, entries.end(),
                                   [&](const Entry& entry) { return entry.row != first->row; });
    rows_.push_back(multiply_row({first, last}, x));
    first = last;
  }
}

ReferenceProduct::Row ReferenceProduct::multiply_row(std::span<const Entry> entries,
                                                     std::span<const float> x) {
  double positive = 0;
  double negative = 0;
  for (const Entry& entry : entries) {
    const double term = static_cast<double>(entry.value) * static_cast<double>(x[entry.col]);
    positive += std::max(term, 0.0);
    negative -= std::min(term, 0.0);
  }
  const Index row = entries.front().row;
  const auto terms = static_cast<double>(entries.size());

  // The largest partial sum comes from adding the terms of one sign first.
  const double peak = std::max(positive, negative);
  if (peak * (1 + ((terms - 1) * kRoundoff)) > kLargest) {
    throw InputError("kernel.matrix",
                     fmt::format("has a product that would overflow f32: the sum of row {} can "
                                 "reach {:.7g} in magnitude, and f32 ends at {:.7g}; scale the "
                                 "matrix, or set kernel.values: random",
                                 row + 1, peak, kLargest));
  }
  // Each term passes through at most as many roundings as there are terms.
  return {.index = row,
          .value = positive - negative,
          .tolerance = terms * ((kRoundoff * (positive + negative)) + kUnderflow)};
}

void ReferenceProduct::check(std::span<const float> y) const {
  auto next = rows_.begin();
  for (Index index = 0; index < y.size(); ++index) {
    const Row row = next != rows_.end() && next->index == index ? *next++ : Row{.index = index};
    const double error = std::abs(static_cast<double>(y[index]) - row.value);
    if (std::isnan(error) || error > row.tolerance) {
      throw Fault(fmt::format(
          "y is wrong in row {}: it is {}, but should be {:.9g}, and rounding explains only {:.3g}",
          index + 1, y[index], row.value, row.tolerance));
    }
  }
}

}  // namespace wafersim::spmv

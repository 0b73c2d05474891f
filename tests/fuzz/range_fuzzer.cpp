// Expands the input as a sweep's range.
#include "fuzzer.hpp"
#include "study/sweep/range.hpp"

void wafersim::try_input(const std::string& text) {
  const Setting range{.kind = Setting::Kind::kScalar,
                      .name = "seed",
                      .text = text,
                      .origin = {.source = std::make_shared<const Source>()}};
  if (const auto values = expand_range(range)) {
    demand_that(!values->empty() && values->size() <= kMostPoints, "a range has a bounded size");
    for (const Value& value : *values) {
      demand_that(!std::holds_alternative<std::monostate>(value), "every step has a value");
    }
  }
}

// The named figures that a kernel reports, in the order in which it reports them.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace wafersim {

struct Metric {
  std::string name;
  std::variant<std::int64_t, double, bool, std::vector<std::int64_t>> value;
};

using Metrics = std::vector<Metric>;

}  // namespace wafersim

// What the user asked to trace, as it was typed.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace wafersim {

struct TraceOptions {
  std::vector<std::string> formats;
  std::optional<std::string> region;
  std::optional<std::string> window;
};

}  // namespace wafersim

// The most memory that this process can get, for refusing work before it starts.
#pragma once

#include <string>
#include <string_view>

#include "base/units.hpp"

namespace wafersim {

struct MemoryCeiling {
  Bytes bytes;
  std::string_view whose;

  // As in "this computer has 3.2 GB".
  [[nodiscard]] std::string text() const;
};

// The lowest of the computer's memory, and the limits on this process and its control groups.
MemoryCeiling memory_ceiling();

// As in "3.2 GB".
std::string rounded(Bytes bytes);

}  // namespace wafersim

// A measurement and the scenario that reproduces it. A case file is an ordinary scenario with an
// `x-case` section, which `run` ignores.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/setting.hpp"
#include "study/validation/reading.hpp"

namespace wafersim {

// Whose clock timed a case: the wafer's or the vendor's simulator's, or that of a real host link.
enum class CaseGroup : std::uint8_t { kWafer, kHost };

struct ValidationCase {
  // The file's name, without its extension.
  std::string id;
  Setting scenario;
  std::string what{};
  double published = 0;
  const FigureUnit* unit = nullptr;
  std::string source{};
  CaseGroup group = CaseGroup::kHost;
  bool fitted = false;
  // The error, in percent, beyond which the case fails.
  std::optional<double> bound{};
  // The name of a matrix file that the case needs and wafersim does not ship, if any.
  std::string needs_matrix{};
  Reading reading{};
};

// Throws InputError.
ValidationCase read_case(Setting file);

// The published cases, in the order of their ids.
std::vector<ValidationCase> built_in_cases();

}  // namespace wafersim

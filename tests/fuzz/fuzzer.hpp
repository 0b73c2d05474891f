// libFuzzer's entry point. A target includes this once and defines try_input().
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "base/errors.hpp"

namespace wafersim {

// It may refuse `text` with an InputError. Any other exception is a finding.
void try_input(const std::string& text);

inline void demand_that(bool holds, const char* claim) {
  if (!holds) {
    throw std::logic_error(claim);
  }
}

}  // namespace wafersim

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    wafersim::try_input({data, data + size});
  } catch (const wafersim::InputError& refusal) {
    wafersim::demand_that(*refusal.what() != '\0', "a refusal has a message");
  }
  return 0;
}

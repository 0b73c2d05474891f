// Help for a name that was not recognized.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wafersim {

// "a", "a or b", "a, b or c".
std::string one_of(const std::vector<std::string>& names);

// "did you mean ...?" for the candidates that look most like `typed`, or "" if none is close. A
// dotted name also matches one that ends alike, which catches a key in the wrong section.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& candidates);

// The same, or else "use a, b or c".
std::string advice_on(std::string_view typed, const std::vector<std::string>& names);

}  // namespace wafersim

// Help for a name that was not recognized.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wafersim {

// `text` with its ASCII letters in lower case.
std::string lower_case(std::string_view text);

// "a", "a or b", "a, b or c".
std::string one_of(const std::vector<std::string>& names);

// "did you mean ...?" for the candidates that look most like `typed`, or "" if none is close. A
// dotted name also matches one that ends alike, which catches a key in the wrong section.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& candidates);

}  // namespace wafersim

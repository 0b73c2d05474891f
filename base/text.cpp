#include "base/text.hpp"

#include <algorithm>

namespace wafersim {

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return lower;
}

bool has_no_break_space(std::string_view text) {
  // The usual one, and the narrow one that goes between a number and its unit.
  return text.find("\u00a0") != std::string_view::npos ||
         text.find("\u202f") != std::string_view::npos;
}

}  // namespace wafersim

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cwchar>
#include <locale>
#include <utility>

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

bool is_utf8(std::string_view text) {
  using Decoder = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const std::u8string bytes(text.begin(), text.end());
  std::mbstate_t state{};
  const int decoded = std::use_facet<Decoder>(std::locale::classic())
                          .length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size());
  return std::cmp_equal(decoded, bytes.size());
}

std::string excerpt(std::string_view text) {
  const bool decodes = is_utf8(text);
  std::string whole;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool shows = byte >= 0x80 ? decodes : byte >= ' ' && byte <= '~';
    whole += shows ? std::string(1, letter) : fmt::format("\\x{:02x}", byte);
  }
  const std::string start = fmt::format("{:.80}", whole);
  return start == whole ? whole : start + "...";
}

bool has_no_break_space(std::string_view text) {
  // The usual one, and the narrow one that goes between a number and its unit.
  return text.find("\u00a0") != std::string_view::npos ||
         text.find("\u202f") != std::string_view::npos;
}

}  // namespace wafersim

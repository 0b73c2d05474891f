// Takes the blank-separated words and numbers of one line, left to right. A number must fill its
// word, so that "1,5" or "1.5D+02" is never read as its first digits.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

#include "kernels/spmv/matrix/line_reader.hpp"

namespace wafersim::spmv {

// An excerpt in quotes, with a remark if it has characters that may only look like ASCII.
std::string in_quotes(std::string_view text);

class Words {
 public:
  // `source` returned `line`, and reports what is wrong with it.
  Words(std::string_view line, const LineReader& source) : rest_(line), source_(&source) {
    skip_blanks();
  }

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  // Empty at the end of the line.
  std::string_view word();

  // A whole number from `least` to `most`. `what` names it in an error.
  std::uint64_t count(std::string_view what, std::uint64_t least, std::uint64_t most) {
    std::uint64_t number = 0;
    const auto parsed = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (number < least || number > most || !take(parsed)) {
      fail_count(what, least, most);
    }
    return number;
  }

  // A finite number, rounded to the nearest f32, which may be zero.
  float value() {
    float number = 0;
    const auto parsed = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    return std::isfinite(number) && take(parsed) ? number : unusual_value();
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

  void skip_blanks() {
    while (!rest_.empty() && is_blank(rest_.front())) {
      rest_.remove_prefix(1);
    }
  }

  // Moves past the next word if all of it was parsed.
  bool take(std::from_chars_result parsed) {
    const auto length = static_cast<std::size_t>(parsed.ptr - rest_.data());
    if (parsed.ec != std::errc{} || (length < rest_.size() && !is_blank(rest_[length]))) {
      return false;
    }
    rest_.remove_prefix(length);
    skip_blanks();
    return true;
  }

  // Handles what from_chars does not: a plus sign, a Fortran exponent, underflow and every error.
  float unusual_value();
  [[noreturn]] void fail_count(std::string_view what, std::uint64_t least, std::uint64_t most);

  std::string_view rest_;
  const LineReader* source_;
};

}  // namespace wafersim::spmv

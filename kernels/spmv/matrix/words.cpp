#include "kernels/spmv/matrix/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"

namespace wafersim::spmv {

std::string in_quotes(std::string_view text) {
  std::string_view remark;
  if (has_no_break_space(text)) {
    remark = " (with a no-break space)";
  } else if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
    remark = " (not all ASCII)";
  }
  return fmt::format("\"{}\"{}", excerpt(text), remark);
}

std::string_view Words::word() {
  const std::string_view taken(rest_.begin(), std::ranges::find_if(rest_, is_blank));
  rest_.remove_prefix(taken.size());
  skip_blanks();
  return taken;
}

float Words::unusual_value() {
  const std::string_view written = word();
  if (written.empty()) {
    source_->fail("the value is missing; a file without values has the field \"pattern\"");
  }
  std::string text(written.substr(written.starts_with('+') && !written.starts_with("+-") ? 1 : 0));
  std::ranges::replace_if(text, [](char c) { return c == 'd' || c == 'D'; }, 'e');

  const char* const end = text.data() + text.size();
  float number = 0;
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ptr != end || parsed.ec == std::errc::invalid_argument) {
    source_->fail(fmt::format("the value {} is not a number such as 2, -1.5, 3e-4 or 1.5D+02",
                              in_quotes(written)));
  }
  if (!std::isfinite(number)) {
    source_->fail(fmt::format("the value {} is not finite, so no product could be checked",
                              in_quotes(written)));
  }
  if (parsed.ec == std::errc::result_out_of_range) {
    // from_chars reports underflow and overflow alike; a wider type tells them apart.
    long double wide = 0;
    const bool known = std::from_chars(text.data(), end, wide).ec == std::errc{};
    if (!known || std::abs(wide) > 1) {
      source_->fail(fmt::format("the value {} {} f32, which reaches {:.7g}; scale the matrix",
                                in_quotes(written),
                                known ? "is too large for" : "has an exponent far outside",
                                std::numeric_limits<float>::max()));
    }
    return static_cast<float>(wide);
  }
  return number;
}

void Words::fail_count(std::string_view what, std::uint64_t least, std::uint64_t most) {
  const std::string_view written = word();
  source_->fail(fmt::format("the {} is {}, but must be a whole number from {} to {}", what,
                            written.empty() ? "missing" : in_quotes(written), least, most));
}

}  // namespace wafersim::spmv

// Operations on typed text that do not depend on the locale.
#pragma once

#include <string>
#include <string_view>

namespace wafersim {

// `text` without the blanks and line ends around it.
std::string_view trim(std::string_view text);

// `text` with its ASCII letters in lower case.
std::string lower_case(std::string_view text);

bool is_utf8(std::string_view text);

// The start of `text`, for one line of a message. Control characters are escaped, and so is every
// byte outside ASCII if the text is not UTF-8.
std::string excerpt(std::string_view text);

// Whether UTF-8 `text` has a space that word processors insert, which looks like an ordinary one.
bool has_no_break_space(std::string_view text);

}  // namespace wafersim

// Whole-number arithmetic over a workload's variables, as in `($n + 1) / 2`.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wafersim::custom {

using Variables = std::map<std::string, std::int64_t, std::less<>>;

// Knows + - * / %, parentheses and $name; division rounds toward zero. Throws InputError with the
// reason alone.
std::int64_t evaluate(std::string_view text, const Variables& variables);

// The names that follow a $ in `text`.
std::vector<std::string_view> variables_in(std::string_view text);

}  // namespace wafersim::custom

#include "kernels/custom/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"

namespace wafersim::custom {
namespace {

std::string_view leading_word(std::string_view text) {
  const auto in_word = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
  };
  return {text.begin(), std::ranges::find_if_not(text, in_word)};
}

class Evaluator {
 public:
  Evaluator(std::string_view text, const Variables& variables)
      : rest_(text), variables_(variables) {}

  std::int64_t whole() {
    const std::int64_t value = sum();
    if (!trim(rest_).empty()) {
      throw malformed();
    }
    return value;
  }

 private:
  static constexpr int kDeepest = 32;

  static InputError malformed() {
    return InputError("it must be a whole number, or arithmetic such as $n * 2 + 1");
  }

  static std::int64_t apply(char sign, std::int64_t a, std::int64_t b) {
    if ((sign == '/' || sign == '%') && b == 0) {
      throw InputError("it divides by zero");
    }
    if (sign == '%') {
      return b == -1 ? 0 : a % b;
    }
    if (sign == '/' && b != -1) {
      return a / b;
    }
    std::int64_t result = 0;
    if ((sign == '+' && __builtin_add_overflow(a, b, &result)) ||
        (sign == '-' && __builtin_sub_overflow(a, b, &result)) ||
        ((sign == '*' || sign == '/') && __builtin_mul_overflow(a, b, &result))) {
      throw InputError("it overflows 64 bits");
    }
    return result;
  }

  // The next character if it is one of `signs`, or else 0.
  char take(std::string_view signs) {
    rest_ = trim(rest_);
    if (rest_.empty() || signs.find(rest_.front()) == std::string_view::npos) {
      return 0;
    }
    const char sign = rest_.front();
    rest_.remove_prefix(1);
    return sign;
  }

  std::string_view take_word() {
    const std::string_view word = leading_word(rest_);
    rest_.remove_prefix(word.size());
    return word;
  }

  std::int64_t chain(std::string_view signs, std::int64_t (Evaluator::*operand)()) {
    std::int64_t value = (this->*operand)();
    for (char sign = take(signs); sign != 0; sign = take(signs)) {
      value = apply(sign, value, (this->*operand)());
    }
    return value;
  }
  std::int64_t sum() { return chain("+-", &Evaluator::product); }
  std::int64_t product() { return chain("*/%", &Evaluator::factor); }

  std::int64_t factor() {
    const char sign = take("$-(");
    if (sign == '$') {
      return variable(take_word());
    }
    if (sign == 0) {
      return literal(take_word());
    }
    if (++depth_ > kDeepest) {
      throw InputError(fmt::format("it nests more than {} deep", kDeepest));
    }
    const std::int64_t value = sign == '-' ? apply('-', 0, factor()) : sum();
    if (sign == '(' && take(")") == 0) {
      throw malformed();
    }
    --depth_;
    return value;
  }

  [[nodiscard]] std::int64_t literal(std::string_view word) const {
    if (const auto number = parse_integer(word)) {
      return *number;
    }
    throw variables_.contains(word) ? InputError(fmt::format("a variable is written ${}", word))
                                    : malformed();
  }

  [[nodiscard]] std::int64_t variable(std::string_view name) const {
    if (const auto found = variables_.find(name); found != variables_.end()) {
      return found->second;
    }
    std::vector<std::string> names;
    for (const auto& [known, value] : variables_) {
      names.push_back('$' + known);
    }
    throw InputError(fmt::format("there is no variable ${}; use {}, or add it to kernel.vars", name,
                                 one_of(names)));
  }

  std::string_view rest_;
  const Variables& variables_;
  int depth_ = 0;
};

}  // namespace

std::int64_t evaluate(std::string_view text, const Variables& variables) {
  const auto number = parse_integer(text);
  return number ? *number : Evaluator(text, variables).whole();
}

std::vector<std::string_view> variables_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (auto at = text.find('$'); at != std::string_view::npos; at = text.find('$', at + 1)) {
    names.push_back(leading_word(text.substr(at + 1)));
  }
  return names;
}

}  // namespace wafersim::custom

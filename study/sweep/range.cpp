#include "study/sweep/range.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <string_view>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace wafersim {
namespace {

struct RangeText {
  std::string_view first;
  std::string_view last;
  // What is added, or for a geometric range the factor.
  std::string_view stride = "1";
  bool geometric = false;
};

RangeText split_range(std::string_view text, std::size_t dots) {
  RangeText range{.first = text.substr(0, dots), .last = trim(text.substr(dots + 2))};
  const std::string_view rest = range.last;
  constexpr std::string_view kStep = "step";
  // The x of a hexadecimal end is not a factor's.
  const std::size_t times = rest.find_first_of("xX*", rest.starts_with("0x") ? 2 : 0);
  if (const std::size_t step = rest.find(kStep); step != std::string_view::npos) {
    range.last = rest.substr(0, step);
    range.stride = rest.substr(step + kStep.size());
  } else if (times != std::string_view::npos) {
    range.last = rest.substr(0, times);
    range.stride = rest.substr(times + 1);
    range.geometric = true;
  }
  return range;
}

std::optional<double> magnitude_as(std::string_view text, const Value& like) {
  const auto value = parse_value({.kind = Setting::Kind::kScalar, .text = std::string(text)}, like);
  return value ? std::optional{magnitudes(*value).front()} : std::nullopt;
}

InputError bad_range(const Setting& setting, const std::string& complaint) {
  return InputError(setting.origin.locate(
      fmt::format("{} is {}, but {}", setting.name, setting.quote(), complaint)));
}

std::vector<Value> walk_range(const Setting& setting, const Value& like, double first, double last,
                              double stride, bool geometric) {
  if (geometric && (first <= 0 || last <= 0 || stride <= 0)) {
    throw bad_range(setting, "a range with a factor needs both ends and the factor above 0");
  }
  const double steps =
      geometric ? std::log(last / first) / std::log(stride) : (last - first) / stride;
  if (!std::isfinite(steps) || steps < 0) {
    throw bad_range(setting, "its steps do not lead from the first value to the last");
  }
  // An end that is missed only by rounding still counts.
  const double count = std::floor(steps + 1e-11) + 1;
  if (count > kMostPoints) {
    throw bad_range(setting,
                    fmt::format("a sweep may have at most {} points, and this makes {:.0f}",
                                kMostPoints, count));
  }
  std::vector<Value> values;
  for (int i = 0; i < static_cast<int>(count); ++i) {
    const Value value =
        with_magnitude(like, geometric ? first * std::pow(stride, i) : first + (stride * i));
    if (std::holds_alternative<std::monostate>(value)) {
      throw bad_range(setting, "whole numbers in a range must stay below 2^53");
    }
    if (values.empty() || values.back() != value) {
      values.push_back(value);
    }
  }
  return values;
}

}  // namespace

std::optional<std::vector<Value>> expand_range(const Setting& setting) {
  const std::size_t dots = setting.text.find("..");
  if (setting.kind != Setting::Kind::kScalar || dots == std::string::npos) {
    return std::nullopt;
  }
  const RangeText range = split_range(setting.text, dots);
  bool starts_with_number = false;
  // The text decides the type, since some keys get theirs only when a scenario is loaded.
  for (const Value& like : std::array<Value, 7>{std::int64_t{}, 0.0, Cycles{}, Bytes{}, Seconds{},
                                                Hertz{}, BitRate{}}) {
    const auto first = magnitude_as(range.first, like);
    const auto last = magnitude_as(range.last, like);
    const auto stride = magnitude_as(range.stride, range.geometric ? Value{0.0} : like);
    if (first && last && stride) {
      return walk_range(setting, like, *first, *last, *stride, range.geometric);
    }
    starts_with_number = starts_with_number || first;
  }
  if (starts_with_number) {
    throw bad_range(setting,
                    "a range looks like 1..8, 10..100 step 10 or 1..4096 x2, with any unit on "
                    "both ends and on the step, as in 50us..200us step 50us");
  }
  return std::nullopt;
}

Value with_magnitude(const Value& like, double number) {
  return std::visit(
      [&]<class Type>(const Type&) -> Value {
        if constexpr (std::is_same_v<Type, double> || std::is_same_v<Type, Seconds> ||
                      std::is_same_v<Type, Hertz> || std::is_same_v<Type, BitRate>) {
          return std::isfinite(number) ? Value{Type{tidy(number)}} : Value{};
        } else if constexpr (std::is_same_v<Type, std::int64_t> || std::is_same_v<Type, Cycles> ||
                             std::is_same_v<Type, Bytes>) {
          return std::abs(number) < 0x1p53 ? Value{Type{std::llround(number)}} : Value{};
        } else if constexpr (std::is_same_v<Type, int>) {
          return std::abs(number) <= std::numeric_limits<int>::max()
                     ? Value{static_cast<int>(std::lround(number))}
                     : Value{};
        } else {
          return {};
        }
      },
      like);
}

double tidy(double number) { return parse_real(fmt::format("{:.15g}", number)).value_or(number); }

}  // namespace wafersim

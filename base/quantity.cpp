#include "base/quantity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "base/text.hpp"

namespace wafersim {
namespace {

// Worth factor * 10^exponent base units. Factors are powers of two, and exponents are applied to
// the decimal text, so a quantity is rounded only once.
struct Unit {
  std::string_view name;
  int exponent = 0;
  double factor = 1;
};

constexpr double kKibi = 1024;
constexpr auto kBinarySizes = std::to_array<Unit>(
    {{"B"}, {"KiB", 0, kKibi}, {"MiB", 0, kKibi* kKibi}, {"GiB", 0, kKibi* kKibi* kKibi}});
// "KB" is absent because it means 1000 bytes to some and 1024 to others.
constexpr auto kOtherSizes =
    std::to_array<Unit>({{""}, {"bytes"}, {"kB", 3}, {"MB", 6}, {"GB", 9}});
constexpr auto kTimes = std::to_array<Unit>({{"ns", -9}, {"us", -6}, {"ms", -3}, {"s"}});
// The micro sign and the Greek letter mu look alike.
constexpr auto kOtherTimes = std::to_array<Unit>({{"\u00b5s", -6}, {"\u03bcs", -6}, {"ps", -12}});
constexpr auto kFrequencies = std::to_array<Unit>({{"Hz"}, {"kHz", 3}, {"MHz", 6}, {"GHz", 9}});
constexpr auto kRates =
    std::to_array<Unit>({{"bit/s"}, {"kbit/s", 3}, {"Mbit/s", 6}, {"Gbit/s", 9}, {"Tbit/s", 12}});
// Matched by case: only b and B tell bits from bytes, so "gb/s" is not guessed at.
constexpr auto kOtherRates = std::to_array<Unit>({
    {"bps"},
    {"kbps", 3},
    {"Kbps", 3},
    {"Mbps", 6},
    {"mbps", 6},
    {"Gbps", 9},
    {"gbps", 9},
    {"Tbps", 12},
    {"tbps", 12},
    {"kb/s", 3},
    {"Mb/s", 6},
    {"Gb/s", 9},
    {"Tb/s", 12},
    {"B/s", 0, 8},
    {"kB/s", 3, 8},
    {"MB/s", 6, 8},
    {"GB/s", 9, 8},
    {"TB/s", 12, 8},
    {"MBps", 6, 8},
    {"GBps", 9, 8},
    {"TBps", 12, 8},
    {"MiB/s", 0, 8 * kKibi* kKibi},
    {"GiB/s", 0, 8 * kKibi* kKibi* kKibi},
});

// Drops a leading plus sign, and the underscores that group digits.
std::string plain_digits(std::string_view text) {
  std::string digits(text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text);
  std::erase(digits, '_');
  return digits;
}

template <class Number, class... Base>
std::optional<Number> read_all(std::string_view text, Base... base) {
  Number number{};
  const char* const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, number, base...);
  return error == std::errc{} && end == last ? std::optional{number} : std::nullopt;
}

std::optional<double> scale(std::string_view number, const Unit& unit) {
  const std::string digits = lower_case(plain_digits(number));
  const std::size_t mark = digits.find('e');
  const auto exponent =
      mark == std::string::npos ? 0 : read_all<std::int16_t>(plain_digits(digits.substr(mark + 1)));
  if (!exponent) {
    return std::nullopt;
  }
  const auto value =
      read_all<double>(fmt::format("{}e{}", digits.substr(0, mark), *exponent + unit.exponent));
  if (!value || !std::isfinite(*value * unit.factor)) {
    return std::nullopt;
  }
  // Adding zero turns -0 into 0.
  return (*value * unit.factor) + 0.0;
}

std::optional<double> read_quantity(std::string_view text, std::span<const Unit> any_case,
                                    std::span<const Unit> exact_case) {
  text = trim(text);
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789_.eE+-"));
  const std::string_view name = trim(text.substr(number.size()));
  for (const Unit& unit : exact_case) {
    if (unit.name == name) {
      return scale(number, unit);
    }
  }
  for (const Unit& unit : any_case) {
    if (lower_case(unit.name) == lower_case(name)) {
      return scale(number, unit);
    }
  }
  // Zero is the same in every unit.
  return parse_real(text) == 0.0 ? std::optional{0.0} : std::nullopt;
}

std::optional<std::int64_t> whole(std::optional<double> value) {
  constexpr double kFirstInexact = 0x1p53;
  if (!value || std::trunc(*value) != *value || std::abs(*value) >= kFirstInexact) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(*value);
}

template <class Quantity, class Number>
std::optional<Quantity> as_quantity(std::optional<Number> number) {
  return number ? std::optional{Quantity{*number}} : std::nullopt;
}

// Moves the decimal point of the shortest exact digits, where dividing would round.
std::string write_decimal(double value, std::span<const Unit> units) {
  if (value == 0) {
    return fmt::format("0 {}", std::ranges::find(units, 0, &Unit::exponent)->name);
  }
  std::array<char, 32> buffer{};
  const auto written = std::to_chars(buffer.data(), std::to_address(buffer.end()), std::abs(value),
                                     std::chars_format::scientific);
  const std::string scientific(buffer.data(), written.ptr);
  const std::size_t mark = scientific.find('e');
  const int exponent = std::stoi(scientific.substr(mark + 1));
  std::string digits = scientific.substr(0, mark);
  std::erase(digits, '.');

  Unit unit = units.front();
  for (const Unit& larger : units) {
    unit = larger.exponent <= exponent ? larger : unit;
  }
  const int shift = exponent - unit.exponent;
  digits.insert(0, static_cast<std::size_t>(std::max(0, -shift)), '0');
  const std::size_t point = static_cast<std::size_t>(std::max(0, shift)) + 1;
  if (point < digits.size()) {
    digits.insert(point, ".");
  } else {
    digits.resize(point, '0');
  }
  return fmt::format("{}{} {}", value < 0 ? "-" : "", digits, unit.name);
}

}  // namespace

std::optional<double> parse_real(std::string_view text) { return scale(trim(text), Unit{}); }

std::optional<std::int64_t> parse_integer(std::string_view text) {
  const std::string digits = plain_digits(trim(text));
  if (digits.starts_with("0x") && !digits.starts_with("0x-")) {
    return read_all<std::int64_t>(digits.substr(2), 16);
  }
  const auto exact = read_all<std::int64_t>(digits);
  return exact ? exact : whole(parse_real(text));
}

std::optional<Cycles> parse_cycles(std::string_view text) {
  text = trim(text);
  for (const std::string_view unit : {"cycles", "cycle"}) {
    if (text.ends_with(unit)) {
      return as_quantity<Cycles>(parse_integer(text.substr(0, text.size() - unit.size())));
    }
  }
  return as_quantity<Cycles>(parse_integer(text));
}

std::optional<Bytes> parse_bytes(std::string_view text) {
  return as_quantity<Bytes>(whole(read_quantity(text, kBinarySizes, kOtherSizes)));
}

std::optional<Seconds> parse_seconds(std::string_view text) {
  return as_quantity<Seconds>(read_quantity(text, kTimes, kOtherTimes));
}

std::optional<Hertz> parse_hertz(std::string_view text) {
  return as_quantity<Hertz>(read_quantity(text, kFrequencies, {}));
}

std::optional<BitRate> parse_bit_rate(std::string_view text) {
  return as_quantity<BitRate>(read_quantity(text, kRates, kOtherRates));
}

std::string format_quantity(Bytes bytes) {
  Unit unit = kBinarySizes.front();
  for (const Unit& larger : kBinarySizes) {
    if (bytes.count() != 0 && bytes.count() % static_cast<std::int64_t>(larger.factor) == 0) {
      unit = larger;
    }
  }
  return fmt::format("{} {}", bytes.count() / static_cast<std::int64_t>(unit.factor), unit.name);
}

std::string format_quantity(Seconds time) { return write_decimal(time.value, kTimes); }

std::string format_quantity(Hertz frequency) {
  return write_decimal(frequency.value, kFrequencies);
}

std::string format_quantity(BitRate rate) { return write_decimal(rate.per_second, kRates); }

}  // namespace wafersim

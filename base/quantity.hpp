// Numbers and quantities as text: `1_000`, `1e6`, `48 KiB`, `200us`, `850 MHz`, `7 Gbit/s`.
// Reading what was written gives back the same value, bit for bit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/units.hpp"

namespace wafersim {

// Each is empty unless the whole text is one finite value of that kind.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);
std::optional<Cycles> parse_cycles(std::string_view text);
std::optional<Bytes> parse_bytes(std::string_view text);
std::optional<Seconds> parse_seconds(std::string_view text);
std::optional<Hertz> parse_hertz(std::string_view text);
std::optional<BitRate> parse_bit_rate(std::string_view text);

std::string format_quantity(Bytes bytes);
std::string format_quantity(Seconds time);
std::string format_quantity(Hertz frequency);
std::string format_quantity(BitRate rate);

}  // namespace wafersim

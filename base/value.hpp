// The types that a scenario key can have, and how each is read, written and named.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/geometry.hpp"
#include "base/setting.hpp"
#include "base/units.hpp"

namespace wafersim {

// std::monostate is a key left unset, and std::string the name of a choice. A Setting is a tree
// that the key's owner reads for itself.
using Value = std::variant<std::monostate, int, std::int64_t, double, bool, std::string,
                           std::filesystem::path, Cycles, Bytes, Seconds, Hertz, BitRate, Size,
                           Coord, std::vector<int>, std::vector<Coord>, std::vector<Link>, Setting>;

// A value in the types that YAML and JSON have.
using PlainValue = std::variant<std::monostate, std::int64_t, double, bool, std::string,
                                std::vector<int>, Setting>;

// Reads `setting` as the type that `like` holds. Empty if it is not one.
std::optional<Value> parse_value(const Setting& setting, const Value& like);

// The form that parse_value() reads back to an equal value.
PlainValue to_plain(const Value& value);
std::string to_text(const Value& value);

// The numbers in `value` that a range applies to, in base units.
std::vector<double> magnitudes(const Value& value);

// How a type is spoken of: "a time", and any advice on writing one.
struct TypeWords {
  std::string noun;
  std::string advice;
};
TypeWords type_words(const Value& like);

}  // namespace wafersim

#include "base/value.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace wafersim {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

using Parsed = std::optional<Value>;

std::optional<int> parse_int(std::string_view text) {
  const auto number = parse_integer(text);
  return number && std::in_range<int>(*number) ? std::optional{static_cast<int>(*number)}
                                               : std::nullopt;
}

std::optional<bool> parse_bool(std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word == "true" || word == "yes" || word == "on" || word == "1") {
    return true;
  }
  if (word == "false" || word == "no" || word == "off" || word == "0") {
    return false;
  }
  return std::nullopt;
}

// The path is made absolute so that a resolved scenario works from any folder.
Parsed parse_path(const Setting& setting) {
  if (setting.text.empty()) {
    return std::filesystem::path{};
  }
  const auto path = std::filesystem::absolute(setting.origin.source->folder / setting.text);
  std::error_code unreadable;
  const auto canonical = std::filesystem::weakly_canonical(path, unreadable);
  return unreadable ? path : canonical;
}

// A YAML list, or one scalar whose items are parted by any of `separators`.
std::optional<std::vector<int>> parse_ints(const Setting& setting, std::string_view separators) {
  std::vector<std::string_view> items;
  if (setting.kind == Setting::Kind::kList) {
    for (const Setting& child : setting.children) {
      items.emplace_back(child.text);
    }
  } else {
    const std::string_view text = setting.text;
    for (std::size_t start = 0; start <= text.size(); start += items.back().size() + 1) {
      items.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    }
  }
  std::vector<int> numbers;
  for (const std::string_view item : items) {
    const auto number = parse_int(item);
    if (!number) {
      return std::nullopt;
    }
    numbers.push_back(*number);
  }
  return numbers;
}

template <class Pair>
std::optional<Pair> parse_pair(const Setting& setting) {
  const auto numbers = parse_ints(setting, ",xX");
  return numbers && numbers->size() == 2 ? std::optional{Pair{numbers->front(), numbers->back()}}
                                         : std::nullopt;
}

template <class Item>
std::optional<std::vector<Item>> parse_list(const Setting& setting,
                                            std::optional<Item> (*parse_item)(const Setting&)) {
  std::vector<Item> items;
  for (const Setting& child : setting.children) {
    const std::optional<Item> item = parse_item(child);
    if (!item) {
      return std::nullopt;
    }
    items.push_back(*item);
  }
  return setting.kind == Setting::Kind::kList ? std::optional{items} : std::nullopt;
}

std::optional<Link> parse_link(const Setting& setting) {
  const auto ends = parse_list(setting, parse_pair<Coord>);
  return ends && ends->size() == 2 ? std::optional{Link{ends->front(), ends->back()}}
                                   : std::nullopt;
}

Setting tree_of(int number) {
  return {.kind = Setting::Kind::kScalar, .text = std::to_string(number)};
}
Setting tree_of(Coord at) {
  return {.kind = Setting::Kind::kList, .children = {tree_of(at.x), tree_of(at.y)}};
}
Setting tree_of(Link link) {
  return {.kind = Setting::Kind::kList, .children = {tree_of(link.from), tree_of(link.to)}};
}
template <class Item>
Setting tree_of(const std::vector<Item>& items) {
  Setting list{.kind = Setting::Kind::kList};
  for (const Item& item : items) {
    list.children.push_back(tree_of(item));
  }
  return list;
}

}  // namespace

std::optional<Value> parse_value(const Setting& setting, const Value& like) {
  const PlainValue plain = to_plain(like);
  const bool has_items = std::holds_alternative<std::vector<int>>(plain);
  if (!std::holds_alternative<Setting>(plain) && setting.kind != Setting::Kind::kScalar &&
      (setting.kind != Setting::Kind::kList || !has_items)) {
    return std::nullopt;
  }
  const std::string& text = setting.text;
  return std::visit(
      Overloaded{
          [](std::monostate) -> Parsed { return std::nullopt; },
          [&](int) -> Parsed { return parse_int(text); },
          [&](std::int64_t) -> Parsed { return parse_integer(text); },
          [&](double) -> Parsed { return parse_real(text); },
          [&](bool) -> Parsed { return parse_bool(text); },
          [&](const std::string&) -> Parsed { return text; },
          [&](const std::filesystem::path&) { return parse_path(setting); },
          [&](Cycles) -> Parsed { return parse_cycles(text); },
          [&](Bytes) -> Parsed { return parse_bytes(text); },
          [&](Seconds) -> Parsed { return parse_seconds(text); },
          [&](Hertz) -> Parsed { return parse_hertz(text); },
          [&](BitRate) -> Parsed { return parse_bit_rate(text); },
          [&](Size) -> Parsed { return parse_pair<Size>(setting); },
          [&](Coord) -> Parsed { return parse_pair<Coord>(setting); },
          [&](const std::vector<int>&) -> Parsed { return parse_ints(setting, ","); },
          [&](const std::vector<Coord>&) -> Parsed {
            return parse_list(setting, parse_pair<Coord>);
          },
          [&](const std::vector<Link>&) -> Parsed { return parse_list(setting, parse_link); },
          [&](const Setting&) -> Parsed { return setting; },
      },
      like);
}

PlainValue to_plain(const Value& value) {
  return std::visit(
      Overloaded{
          [](const std::filesystem::path& path) -> PlainValue { return path.string(); },
          [](Cycles cycles) -> PlainValue { return cycles.count(); },
          [](Size size) -> PlainValue { return std::vector{size.width, size.height}; },
          [](Coord at) -> PlainValue { return std::vector{at.x, at.y}; },
          [](const std::vector<Coord>& tiles) -> PlainValue { return tree_of(tiles); },
          [](const std::vector<Link>& links) -> PlainValue { return tree_of(links); },
          [](const auto& other) -> PlainValue {
            if constexpr (requires { format_quantity(other); }) {
              return format_quantity(other);
            } else {
              return other;
            }
          },
      },
      value);
}

std::string to_text(const Value& value) {
  return std::visit(
      Overloaded{
          [](std::monostate) { return std::string{"null"}; },
          [](const std::vector<int>& items) { return fmt::format("[{}]", fmt::join(items, ", ")); },
          [](const Setting& tree) { return tree.flow_text(); },
          [](const auto& scalar) { return fmt::to_string(scalar); },
      },
      to_plain(value));
}

std::vector<double> magnitudes(const Value& value) {
  using Numbers = std::vector<double>;
  return std::visit(Overloaded{
                        [](Cycles cycles) { return Numbers{static_cast<double>(cycles.count())}; },
                        [](Bytes bytes) { return Numbers{static_cast<double>(bytes.count())}; },
                        [](Seconds time) { return Numbers{time.value}; },
                        [](Hertz frequency) { return Numbers{frequency.value}; },
                        [](BitRate rate) { return Numbers{rate.per_second}; },
                        [&]<class Other>(const Other& other) {
                          if constexpr (std::is_arithmetic_v<Other>) {
                            return Numbers{static_cast<double>(other)};
                          } else {
                            const PlainValue plain = to_plain(value);
                            const auto* items = std::get_if<std::vector<int>>(&plain);
                            return items == nullptr ? Numbers{}
                                                    : Numbers(items->begin(), items->end());
                          }
                        },
                    },
                    value);
}

TypeWords type_words(const Value& like) {
  const auto words = [](const char* noun, const char* advice = "") {
    return TypeWords{.noun = noun, .advice = advice};
  };
  return std::visit(
      Overloaded{
          [&](std::monostate) { return words("null"); },
          [&](int) { return words("a whole number"); },
          [&](std::int64_t) { return words("a whole number"); },
          [&](double) { return words("a number"); },
          [&](bool) { return words("true or false"); },
          [&](const std::string&) { return words("a name"); },
          [&](const std::filesystem::path&) { return words("a path"); },
          [&](Cycles) { return words("a whole number of cycles"); },
          [&](Bytes) {
            return words("a size", "whole bytes, with the unit B, KiB, MiB, GiB, kB, MB or GB");
          },
          [&](Seconds) { return words("a time", "it needs a unit: ns, us, ms or s"); },
          [&](Hertz) { return words("a frequency", "it needs a unit, such as MHz or GHz"); },
          [&](BitRate) {
            return words("a rate", "it needs a unit, such as Gbit/s for bits or GB/s for bytes");
          },
          [&](Size) { return words("[width, height]", "as in [12, 7] or 12x7"); },
          [&](Coord) { return words("[x, y]", "as in [4, 1]"); },
          [&](const std::vector<int>&) { return words("a list of whole numbers"); },
          [&](const std::vector<Coord>&) {
            return words("a list of [x, y]", "as in [[2, 1], [5, 0]]");
          },
          [&](const std::vector<Link>&) {
            return words("a list of pairs of [x, y]", "as in [[[2, 1], [3, 1]]]");
          },
          [&](const Setting&) { return words("nested YAML"); },
      },
      like);
}

}  // namespace wafersim

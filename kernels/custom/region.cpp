#include "kernels/custom/region.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace wafersim::custom {
namespace {

Axis read_axis(const Node& node, int extent) {
  const std::string word = lower_case(node.text());
  if (word == "even" || word == "odd") {
    const int first = word == "odd" ? 1 : 0;
    return {.first = first, .count = (extent - first + 1) / 2, .stride = 2};
  }
  const auto refusal = [&] {
    return node.refusal(
        fmt::format("must be an index from 0 to {} (or -1 for the last), a rising range of them "
                    "such as \"0..-1\", even or odd",
                    extent - 1));
  };
  if (!node.is(Setting::Kind::kScalar)) {
    throw refusal();
  }
  const std::string_view text = node.text();
  const std::size_t dots = text.find("..");
  const bool is_range = dots != std::string_view::npos;
  const std::int64_t from = node.integer_in(text.substr(0, dots));
  const std::int64_t to = is_range ? node.integer_in(text.substr(dots + 2)) : from;
  const std::int64_t first = from < 0 ? from + extent : from;
  const std::int64_t last = to < 0 ? to + extent : to;
  // The inner PEs, "1..-2", are none in a narrow rectangle, which a sweep may reach.
  if (from >= 0 && to < 0 && last < first) {
    return {};
  }
  if (first < 0 || last >= extent || last < first) {
    throw refusal();
  }
  return {.first = static_cast<int>(first), .count = static_cast<int>(last - first + 1)};
}

}  // namespace

std::vector<Node> read_pair(const Node& node, std::string_view example) {
  std::vector<Node> pair = node.items(example);
  if (pair.size() != 2) {
    throw node.refusal(fmt::format("must have two entries, as in {}", example));
  }
  return pair;
}

Region read_region(const std::optional<Node>& node, Size size) {
  constexpr std::string_view kExample = "{x: \"1..2\", y: 0}, or [3, 0] for one PE";
  Region region = Region::whole(size);
  if (!node) {
    return region;
  }
  if (node->is(Setting::Kind::kList)) {
    const std::vector<Node> pair = read_pair(*node, "[3, 0]");
    return {read_axis(pair[0], size.width), read_axis(pair[1], size.height)};
  }
  if (node->is(Setting::Kind::kNull)) {
    throw node->refusal(fmt::format("must be a region, as in {}", kExample));
  }
  node->allow({"x", "y"}, kExample);
  if (const auto x = node->find("x")) {
    region.columns = read_axis(*x, size.width);
  }
  if (const auto y = node->find("y")) {
    region.rows = read_axis(*y, size.height);
  }
  return region;
}

}  // namespace wafersim::custom

#include "study/sweep/axis.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "study/layers.hpp"
#include "study/sweep/range.hpp"
#include "study/yaml_reader.hpp"

namespace wafersim {
namespace {

// `written` is a list of values and ranges, or just one of them.
SweepAxis read_axis(const std::string& key, const Setting& written) {
  SweepAxis axis{.key = key, .settings = {}, .values = {}};
  for (Setting item :
       written.kind == Setting::Kind::kList ? written.children : std::vector{written}) {
    item.name = key;
    if (const auto range = expand_range(item)) {
      for (const Value& value : *range) {
        item.text = to_text(value);
        axis.settings.push_back(item);
      }
    } else {
      axis.settings.push_back(item);
    }
    if (axis.settings.size() > kMostPoints) {
      throw too_many_points(written.origin);
    }
  }
  if (axis.settings.empty() || written.kind == Setting::Kind::kNull) {
    throw InputError(written.origin.locate(
        fmt::format("{} has no values to sweep; give a list or a range such as 1..16 x2", key)));
  }
  return axis;
}

void read_axes(const Setting& section, const std::string& prefix, std::vector<SweepAxis>& axes) {
  for (const Setting& entry : section.children) {
    if (entry.kind == Setting::Kind::kMap) {
      read_axes(entry, prefix + entry.name + '.', axes);
    } else {
      axes.push_back(read_axis(prefix + entry.name, entry));
    }
  }
}

// Splits at the commas that are outside brackets and quotes.
std::vector<std::string> split_values(std::string_view text) {
  std::vector<std::string> items(1);
  int depth = 0;
  char quote = 0;
  for (const char letter : text) {
    if (quote != 0) {
      quote = letter == quote ? '\0' : quote;
    } else if ((letter == '"' || letter == '\'') && trim(items.back()).empty()) {
      quote = letter;
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if (letter == ',' && depth <= 0) {
      items.emplace_back();
      continue;
    }
    items.back() += letter;
  }
  return items;
}

}  // namespace

SweepAxis read_varied(const std::string& assignment) {
  const Origin origin = Origin::of_argument("--vary " + assignment);
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) {
    throw InputError(origin.locate("expected KEY=A,B,C, as in --vary memcpy.channels=1,2,4"));
  }
  Setting list{.kind = Setting::Kind::kList, .origin = origin};
  for (const std::string& item : split_values(assignment.substr(equals + 1))) {
    if (trim(item).empty()) {
      throw InputError(origin.locate("a value is empty; write null to leave the key unset"));
    }
    list.children.push_back(read_override(assignment.substr(0, equals + 1) + item).children.at(0));
  }
  const std::string key = list.children.front().name;
  // Brackets around all the values mean what they do in a file.
  if (list.children.size() == 1 && list.children.front().kind == Setting::Kind::kList) {
    list.children = std::vector(list.children.front().children);
  }
  for (Setting& item : list.children) {
    item.origin = origin;
  }
  return read_axis(key, list);
}

std::vector<SweepAxis> axes_of_scenario(const std::vector<Setting>& layers) {
  std::vector<SweepAxis> axes;
  const Setting* section = find_setting(layers, kSweepKey);
  if (section != nullptr && section->kind == Setting::Kind::kMap) {
    read_axes(*section, "", axes);
  } else if (section != nullptr && section->kind != Setting::Kind::kNull) {
    throw InputError(section->origin.locate(
        "sweep must be a section of `key: values` lines, as in `memcpy.channels: [1, 2, 4]`"));
  }
  std::erase_if(axes, [&](const SweepAxis& axis) {
    return find_setting(std::span{layers}.subspan(1), axis.key) != nullptr;
  });
  return axes;
}

InputError too_many_points(const Origin& origin) {
  return InputError(origin.locate(fmt::format(
      "a sweep may have at most {} points, and this key takes it past that; use fewer values, or "
      "split the sweep",
      kMostPoints)));
}

}  // namespace wafersim

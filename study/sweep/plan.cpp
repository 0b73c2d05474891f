#include "study/sweep/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "study/layers.hpp"
#include "study/scenario.hpp"
#include "study/sweep/range.hpp"
#include "study/yaml_reader.hpp"

namespace wafersim {
namespace {

InputError too_many_points(const Origin& origin) {
  return InputError(origin.locate(fmt::format(
      "a sweep may have at most {} points, and this key takes it past that; use fewer values, or "
      "split the sweep",
      kMostPoints)));
}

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

// Leaves the keys of a `sweep` section, which every point checks, without their lists, which every
// point would copy.
void drop_lists(Setting& section) {
  if (section.kind == Setting::Kind::kList) {
    section.children.clear();
  }
  for (Setting& entry : section.children) {
    drop_lists(entry);
  }
}

StudyPoint without_sweep_lists(const StudyPoint& base) {
  std::vector<Setting> layers = base.layers();
  for (Setting& entry : layers.front().children) {
    if (entry.name == kSweepKey) {
      drop_lists(entry);
    }
  }
  return StudyPoint(std::move(layers));
}

// The places of the values that `axis`'s key refuses in `sample`. Loading a whole scenario for each
// value takes a hundred times as long, so these go first.
std::vector<std::size_t> suspect_values(const StudyPoint& sample, const SweepAxis& axis) {
  std::optional<Scenario> scenario;
  try {
    scenario.emplace(sample.layers());
  } catch (const InputError&) {
    return {};
  }
  std::vector<std::size_t> places;
  const Key* declared = scenario->find_key(axis.key);
  if (declared == nullptr) {
    return places;
  }
  Key key = *declared;
  for (std::size_t place = 0; place < axis.settings.size(); ++place) {
    try {
      key.assign(axis.settings[place]);
    } catch (const InputError&) {
      places.push_back(place);
    }
  }
  return places;
}

// A path is shown as it was written, since its absolute form differs from one checkout to the next.
Value value_as_read(const Scenario& scenario, const Setting& setting) {
  const Key* key = scenario.find_key(setting.name);
  if (key != nullptr && !std::holds_alternative<Setting>(key->value())) {
    return std::holds_alternative<std::filesystem::path>(key->value()) ? Value{setting.text}
                                                                       : key->value();
  }
  // The key declares no type, so its text decides.
  return parse_value(setting, std::int64_t{})
      .value_or(parse_value(setting, 0.0)
                    .value_or(setting.kind == Setting::Kind::kScalar ? Value{setting.text}
                                                                     : Value{setting}));
}

}  // namespace

SweepPlan::SweepPlan(Setting scenario, const std::vector<std::string>& overrides,
                     const std::vector<std::string>& varied)
    : base_(std::move(scenario), overrides), axes_(axes_of_scenario(base_.layers())) {
  base_ = without_sweep_lists(base_);
  std::vector<std::string> seen;
  for (const std::string& assignment : varied) {
    SweepAxis axis = read_varied(assignment);
    if (std::ranges::find(seen, axis.key) != seen.end()) {
      throw InputError(axis.settings.front().origin.locate(
          fmt::format("{} is varied twice; put all its values in one list", axis.key)));
    }
    seen.push_back(axis.key);
    const auto replaced = std::ranges::find(axes_, axis.key, &SweepAxis::key);
    (replaced == axes_.end() ? axes_.emplace_back() : *replaced) = std::move(axis);
  }
  if (axes_.empty()) {
    throw InputError(Origin{.source = base_.layers().front().origin.source}.locate(
        "nothing to sweep; add a `sweep:` section, or --vary KEY=A,B,C"));
  }

  std::size_t points = 1;
  for (const SweepAxis& axis : axes_) {
    points *= axis.settings.size();
    if (points > kMostPoints) {
      throw too_many_points(axis.settings.front().origin);
    }
  }
  // Short axes go first, so that a slip in one is not reported only after a long range.
  std::vector<std::size_t> order(axes_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t axis) { return std::pair{axes_[axis].settings.size(), axis}; });
  for (const std::size_t axis : order) {
    for (const std::size_t place : suspect_values(point(0), axes_[axis])) {
      std::ignore = checked_value(axis, place);
    }
    std::map<std::string, Value> checked;
    for (std::size_t place = 0; place < axes_[axis].settings.size(); ++place) {
      const auto [entry, fresh] = checked.try_emplace(axes_[axis].settings[place].flow_text());
      if (fresh) {
        entry->second = checked_value(axis, place);
      }
      axes_[axis].values.push_back(entry->second);
    }
  }
}

// Whether a value loads can depend on the other keys, as memcpy.channels does on
// memcpy.max_channels. So it is tried in company until one point loads.
Value SweepPlan::checked_value(std::size_t axis, std::size_t position) const {
  // In a large sweep the company is a sample, spread by a prime above any count of points.
  constexpr std::size_t kMostTries = 256;
  constexpr std::size_t kSpread = 104'729;
  const std::size_t count = axes_[axis].settings.size();
  const std::size_t companies = size() / count;
  const std::size_t step = stride(axis);
  std::string first_refusal;
  for (std::size_t attempt = 0; attempt < std::min(companies, kMostTries); ++attempt) {
    const std::size_t company = attempt * kSpread % companies;
    const std::size_t index = (((company / step * count) + position) * step) + (company % step);
    try {
      return value_as_read(Scenario(point(index).layers()), axes_[axis].settings[position]);
    } catch (const InputError& error) {
      if (attempt == 0) {
        first_refusal = error.what();
      }
    }
  }
  throw InputError(first_refusal);
}

std::size_t SweepPlan::stride(std::size_t axis) const {
  std::size_t points = 1;
  for (std::size_t later = axis + 1; later < axes_.size(); ++later) {
    points *= axes_[later].settings.size();
  }
  return points;
}

std::size_t SweepPlan::size() const { return stride(0) * axes_.front().settings.size(); }

std::size_t SweepPlan::position(std::size_t index, std::size_t axis) const {
  return index / stride(axis) % axes_[axis].settings.size();
}

StudyPoint SweepPlan::point(std::size_t index) const {
  std::vector<Setting> settings;
  settings.reserve(axes_.size());
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    settings.push_back(axes_[axis].settings[position(index, axis)]);
  }
  return base_.with(settings);
}

std::string SweepPlan::label(std::size_t index) const {
  std::string text;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    text += fmt::format("{}{}={}", axis == 0 ? "" : " ", axes_[axis].key,
                        to_text(axes_[axis].values[position(index, axis)]));
  }
  return text;
}

}  // namespace wafersim

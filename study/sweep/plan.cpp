#include "study/sweep/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "base/errors.hpp"
#include "study/layers.hpp"
#include "study/scenario.hpp"
#include "study/sweep/range.hpp"

namespace wafersim {
namespace {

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

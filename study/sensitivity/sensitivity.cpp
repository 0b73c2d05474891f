#include "study/sensitivity/sensitivity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "study/figures.hpp"
#include "study/provenance.hpp"
#include "study/scenario.hpp"
#include "study/sweep/range.hpp"
#include "study/yaml_reader.hpp"

namespace wafersim {
namespace {

// Keys and sections whose numbers are ids, reservations or controls of the run, not amounts.
constexpr auto kNotParameters = std::to_array<std::string_view>(
    {"seed", "limits.", "engine.", "fabric.colors_without_switch", "pe.first_local_task",
     "memcpy.input_queues", "memcpy.max_channels"});

// The kernels' own timings, the most telling first, and last the whole run's.
constexpr auto kTimedFigures = std::to_array<std::string_view>(
    {"kernel_cycles", "time_send_us", "max_cycles", "metrics.cycles", "latency_mean", "time_us"});

template <class... Types>
bool holds_one_of(const Value& value) {
  return (std::holds_alternative<Types>(value) || ...);
}

// The powers of the factor to try: 1 raises the value and -1 lowers it.
std::vector<double> ways_to_improve(const Key& key) {
  const Value value = key.value();
  if (std::ranges::any_of(kNotParameters,
                          [&](auto name) { return key.name().starts_with(name); })) {
    return {};
  }
  if (holds_one_of<Cycles, Seconds>(value) || key.name().starts_with("pe.costs.")) {
    return {-1};
  }
  if (holds_one_of<Hertz, BitRate, Bytes, std::vector<int>>(value)) {
    return {1};
  }
  return holds_one_of<int, std::int64_t, double>(value) ? std::vector{1.0, -1.0}
                                                        : std::vector<double>{};
}

Value scaled_value(const Value& value, double scale) {
  const auto* items = std::get_if<std::vector<int>>(&value);
  if (items == nullptr) {
    return with_magnitude(value, magnitudes(value).front() * scale);
  }
  std::vector<int> scaled;
  for (const int item : *items) {
    const Value one = scaled_value(item, scale);
    if (!std::holds_alternative<int>(one)) {
      return {};
    }
    scaled.push_back(std::get<int>(one));
  }
  return scaled;
}

StudyPoint with_value(const StudyPoint& base, const Key& key, const Value& value) {
  return base.with(read_override(fmt::format("{}={}", key.name(), to_text(value))).children);
}

bool accepts_value(const StudyPoint& base, const Key& key, const Value& value) {
  try {
    const Scenario scenario(with_value(base, key, value).layers());
    return !std::holds_alternative<std::monostate>(value);
  } catch (const InputError&) {
    return false;
  }
}

// The key's value times `scale`, or as near to that as the scenario accepts.
Value furthest_value(const StudyPoint& base, const Key& key, double scale) {
  constexpr int kBisections = 20;
  double accepted = 1;
  double refused = scale;
  for (int step = 0; step < kBisections && accepted != refused; ++step) {
    const double trial = step == 0 ? scale : std::sqrt(accepted * refused);
    (accepts_value(base, key, scaled_value(key.value(), trial)) ? accepted : refused) = trial;
  }
  return scaled_value(key.value(), accepted);
}

// Cycles become time, or a faster clock would seem to gain nothing.
double time_in_us(const ResultFigures& figures, std::string_view metric) {
  const double amount = figures.number(metric).value_or(0);
  return unit_of(metric) == "us" ? amount
                                 : amount * *figures.number("time_us") / *figures.number("cycles");
}

}  // namespace

SensitivityPlan::SensitivityPlan(const StudyPoint& base, double by) : factor(by), points{base} {
  if (!std::isfinite(factor) || factor <= 1) {
    throw InputError(fmt::format("--factor is {}, but must be a number above 1", factor));
  }
  const Scenario scenario(base.layers());
  for (const Key& key : scenario.machine_keys().all()) {
    const std::vector<double> ways = ways_to_improve(key);
    const std::size_t before = points.size();
    for (const double way : ways) {
      const Value to = furthest_value(base, key, std::pow(factor, way));
      if (to != scaled_value(key.value(), 1)) {
        points.push_back(with_value(base, key, to));
        improvements.push_back({.key = key.name(),
                                .from = key.value(),
                                .to = to,
                                .source = source_of(key),
                                .assumed = is_assumed(key),
                                .fitted = is_fitted(key),
                                .is_second_guess = way != ways.front()});
      }
    }
    if (!ways.empty() && points.size() == before) {
      unmoved.push_back(key.name());
    }
  }
}

Ranking rank_gains(const SensitivityPlan& plan, std::span<const PointResult> results) {
  const ResultFigures baseline = read_figures(results.front().json);
  Ranking ranking;
  ranking.factor = plan.factor;
  ranking.unmoved = plan.unmoved;
  // A kernel that only copies has no time of its own.
  ranking.metric = *std::find_if(kTimedFigures.begin(), kTimedFigures.end() - 1,
                                 [&](auto name) { return baseline.number(name) > 0.0; });
  ranking.baseline_us = time_in_us(baseline, ranking.metric);

  // Rounding must not part gains that are equal.
  const auto ratio = [](double before, double after) {
    return before == after ? 1 : std::round(before / after * 1e9) / 1e9;
  };
  for (std::size_t i = 0; i < plan.improvements.size(); ++i) {
    const ResultFigures figures = read_figures(results[i + 1].json);
    Gain gain{.improvement = plan.improvements[i],
              .ending = results[i + 1].ending,
              .message = figures.message};
    if (gain.ending == Ending::kOk) {
      gain.time_us = time_in_us(figures, ranking.metric);
      gain.speedup = ratio(ranking.baseline_us, gain.time_us);
      gain.whole_run_speedup = ratio(*baseline.number("time_us"), *figures.number("time_us"));
    }
    const bool has_rival =
        !ranking.gains.empty() && ranking.gains.back().improvement.key == gain.improvement.key;
    if (!gain.improvement.is_second_guess || (!has_rival && gain.speedup > 1)) {
      ranking.gains.push_back(std::move(gain));
    } else if (!has_rival) {
      ranking.unmoved.push_back(gain.improvement.key);
    } else if (gain.speedup > std::max(1.0, ranking.gains.back().speedup)) {
      ranking.gains.back() = std::move(gain);
    }
  }
  std::ranges::sort(ranking.gains, {}, [](const Gain& gain) {
    return std::tuple{-gain.speedup, -gain.whole_run_speedup, gain.improvement.key};
  });
  return ranking;
}

}  // namespace wafersim

#include "study/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

namespace wafersim {
namespace {

struct NameRule {
  std::string_view part;
  std::string_view unit;
  Better better;
};

// The first rule whose part is among the words of a name applies.
constexpr auto kNameRules = std::to_array<NameRule>({
    {"_us_", "us", Better::kLower},
    {"_mb_s_", "MB/s", Better::kHigher},
    {"_pb_s_", "PB/s", Better::kHigher},
    {"_pflops_", "PFLOP/s", Better::kHigher},
    {"_throughput_", "words/PE/cycle", Better::kHigher},
    {"_cycles_", "cycles", Better::kLower},
    {"_latency_", "cycles", Better::kLower},
    {"_bytes_", "B", Better::kNeither},
});

NameRule rule_for(std::string_view figure) {
  std::string words = fmt::format("_{}_", figure);
  std::ranges::replace(words, '.', '_');
  const auto* const rule = std::ranges::find_if(
      kNameRules, [&](const NameRule& one) { return words.find(one.part) != std::string::npos; });
  return rule == kNameRules.end() ? NameRule{{}, {}, Better::kNeither} : *rule;
}

Datum datum_of(const nlohmann::ordered_json& json) {
  if (json.is_number_integer()) {
    return json.get<std::int64_t>();
  }
  if (json.is_number()) {
    return json.get<double>();
  }
  return json.is_null() ? Datum{} : Datum{json.dump()};
}

}  // namespace

std::optional<double> number_of(const Datum& datum) {
  if (const auto* whole = std::get_if<std::int64_t>(&datum)) {
    return static_cast<double>(*whole);
  }
  const auto* real = std::get_if<double>(&datum);
  return real == nullptr ? std::nullopt : std::optional{*real};
}

std::string exact_text(const Datum& datum) {
  return std::visit(
      []<class Type>(const Type& held) {
        if constexpr (std::is_same_v<Type, std::monostate>) {
          return std::string{};
        } else {
          return fmt::to_string(held);
        }
      },
      datum);
}

std::string short_text(const Datum& datum) {
  const auto* real = std::get_if<double>(&datum);
  if (real == nullptr) {
    return exact_text(datum);
  }
  return std::abs(*real) >= 1e5 ? fmt::format("{:.0f}", *real) : fmt::format("{:.6g}", *real);
}

std::optional<double> ResultFigures::number(std::string_view name) const {
  for (const auto* figures : {&metrics, &whole_run}) {
    if (const auto found = std::ranges::find(*figures, name, &Figure::name);
        found != figures->end()) {
      return number_of(found->value);
    }
  }
  return std::nullopt;
}

ResultFigures read_figures(const std::string& result_json) {
  const auto result = nlohmann::ordered_json::parse(result_json);
  ResultFigures figures{
      .subject = {},
      .metrics = {},
      .whole_run = {{"cycles", datum_of(result.at("cycles"))},
                    {"time_us", datum_of(result.at("time_us"))},
                    {"wavelet_hops", datum_of(result.at("fabric").at("wavelet_hops"))}},
      .bottleneck = result.at("bottleneck"),
      .message = result.value("message", "")};
  for (const auto& [name, value] : result.at("metrics").items()) {
    const bool taken = std::ranges::count(figures.whole_run, name, &Figure::name) > 0;
    figures.metrics.push_back({taken ? "metrics." + name : name, datum_of(value)});
  }
  const auto& scenario = result.at("scenario");
  if (scenario.contains("kernel") && scenario.at("kernel").is_object()) {
    const std::filesystem::path machine = scenario.at("machine").get<std::string>();
    figures.subject = fmt::format("{} on {}", scenario.at("kernel").at("name").get<std::string>(),
                                  machine.filename().string());
  }
  return figures;
}

std::string_view unit_of(std::string_view figure) { return rule_for(figure).unit; }

Better better_of(std::string_view figure) { return rule_for(figure).better; }

}  // namespace wafersim

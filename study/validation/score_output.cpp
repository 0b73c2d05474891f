// A scorecard as tables for people and as JSON.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "study/json.hpp"
#include "study/result.hpp"
#include "study/validation/score.hpp"

namespace wafersim {
namespace {

std::string figure_text(double value) {
  return value >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

// Sources are long and shared, so the table numbers them and lists them below.
std::string case_table(const std::vector<CaseScore>& cases) {
  std::size_t width = 4;
  for (const CaseScore& one : cases) {
    width = std::max(width, one.of->id.size());
  }
  constexpr std::string_view kRow = "{:<{}}  {:>9}  {:>9}  {:<6}  {:>7}  {:<8}  {:<6}  {}\n";
  std::string table = fmt::format(kRow, "case", width, "published", "predicted", "unit", "error",
                                  "use", "source", "what");
  std::vector<std::string> sources;
  std::string notes;
  for (const CaseScore& score : cases) {
    const ValidationCase& one = *score.of;
    const auto note = std::ranges::find(sources, one.source) - sources.begin() + 1;
    if (!one.source.empty() && note > std::ssize(sources)) {
      sources.push_back(one.source);
      notes += fmt::format("[{}] {}\n", note, one.source);
    }
    const char* const missing = score.skipped ? "skipped" : "failed";
    table += fmt::format(kRow, one.id, width, figure_text(one.published),
                         score.predicted ? figure_text(*score.predicted) : missing, one.unit->name,
                         score.predicted ? fmt::format("{:+.1f}%", *score.error()) : "",
                         one.fitted ? "fitted" : "held out",
                         one.source.empty() ? "" : fmt::format("[{}]", note),
                         score.skipped ? score.message : one.what);
  }
  return notes.empty() ? table : table + '\n' + notes;
}

template <class Type>
nlohmann::ordered_json json_if_known(const std::optional<Type>& value) {
  return value ? nlohmann::ordered_json(*value) : nlohmann::ordered_json{};
}

nlohmann::ordered_json case_json(const CaseScore& score) {
  const ValidationCase& one = *score.of;
  const char* const missing = score.skipped ? "skipped" : "failed";
  nlohmann::ordered_json json{{"id", one.id},
                              {"what", one.what},
                              {"status", score.predicted ? "ok" : missing},
                              {"published", one.published},
                              {"predicted", json_if_known(score.predicted)},
                              {"unit", one.unit->name},
                              {"error_percent", json_if_known(score.error())},
                              {"bound_percent", json_if_known(one.bound)},
                              {"group", one.group == CaseGroup::kWafer ? "wafer" : "host"},
                              {"fitted", one.fitted},
                              {"source", one.source}};
  if (!score.predicted) {
    json["message"] = score.message;
  }
  return json;
}

}  // namespace

std::string scorecard_summary(const Scorecard& card) {
  std::string text = case_table(card.cases) + "\nset       cases  mean error  worst error\n";
  for (const auto& [name, cases, error, bound] : card.sets) {
    text +=
        fmt::format("{:<8}  {:>5}  {:>9.1f}%  {:>10.1f}%{}\n", name, cases, error.mean, error.worst,
                    bound ? fmt::format("  (at most {}% and {}%)", bound->mean, bound->worst) : "");
  }
  return text;
}

std::string scorecard_json(const Scorecard& card) {
  using Card = nlohmann::ordered_json;
  Card json{{"format", kResultFormat},
            {"version", WAFERSIM_VERSION},
            {"status", card.failures.empty() ? "ok" : "failed"},
            {"cases", Card::array()},
            {"summary", Card::object()},
            {"failures", card.failures}};
  for (const CaseScore& score : card.cases) {
    json["cases"].push_back(case_json(score));
  }
  for (const auto& [name, cases, error, bound] : card.sets) {
    Card& set = json["summary"][std::string(name)];
    set = {
        {"cases", cases}, {"mean_error_percent", error.mean}, {"worst_error_percent", error.worst}};
    if (bound) {
      set["mean_bound_percent"] = bound->mean;
      set["worst_bound_percent"] = bound->worst;
    }
  }
  return json_text(json);
}

}  // namespace wafersim

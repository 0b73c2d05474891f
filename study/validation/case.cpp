#include "study/validation/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/errors.hpp"
#include "base/keys.hpp"
#include "base/text.hpp"
#include "study/layers.hpp"
#include "study/yaml_reader.hpp"

namespace wafersim {
namespace {

constexpr auto kCaseFiles = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "cases.inc"
});

constexpr std::string_view kCaseSection = "x-case";

void declare_case_keys(Keys& keys, ValidationCase& one) {
  std::vector<std::pair<std::string, const FigureUnit*>> units;
  for (const std::string& name : figure_unit_names()) {
    units.emplace_back(lower_case(name), find_figure_unit(name));
  }
  keys.add("what", one.what, "what was measured");
  keys.add("published", one.published, "the measured figure").range(1e-9, 1e18);
  keys.choice("unit", one.unit, units, "its unit");
  keys.add("source", one.source, "where it comes from");
  keys.choice("group", one.group, {{"wafer", CaseGroup::kWafer}, {"host", CaseGroup::kHost}},
              "whether a real host link is part of what was timed");
  keys.add("fitted", one.fitted, "whether any value was fitted to it");
  keys.add("bound", one.bound, "the largest error allowed, in percent").range(0.0, 1e6);
  keys.add("needs_matrix", one.needs_matrix, "the file that --matrix must name");
  keys.add("metric", one.reading.metric, "the metric to read");
  keys.add("commands", one.reading.commands, "the first and last host command").length(2, 2);
  keys.add("less", one.reading.less, "a span of commands to take off").length(2, 2);
  keys.choice("until", one.reading.until,
              {{"returned", Reading::Until::kReturned}, {"completed", Reading::Until::kCompleted}},
              "the moment of the last command that ends a span");
}

}  // namespace

ValidationCase read_case(Setting file) {
  ValidationCase one{.id = std::filesystem::path(file.origin.source->name).stem().string(),
                     .scenario = std::move(file)};
  const auto section = std::ranges::find(one.scenario.children, kCaseSection, &Setting::name);
  const bool present = section != one.scenario.children.end();
  if (present && section->kind == Setting::Kind::kMap) {
    Keys keys;
    declare_case_keys(keys, one);
    std::vector<std::string> known(keys.all().size());
    std::ranges::transform(keys.all(), known.begin(), &Key::name);
    for (const auto& [name, setting] : flatten(*section, known)) {
      keys.find(name)->assign(*setting);
    }
  }
  if (one.published == 0 || one.unit == nullptr ||
      one.reading.metric.empty() == one.reading.commands.empty()) {
    throw InputError((present ? section->origin : one.scenario.origin)
                         .locate(fmt::format(
                             "a case needs a section {0} with `published`, `unit` and either "
                             "`metric` or `commands`, as in {0}: {{published: 649, unit: cycles, "
                             "metric: cycles_send}}",
                             kCaseSection)));
  }
  return one;
}

std::vector<ValidationCase> built_in_cases() {
  std::vector<ValidationCase> cases;
  cases.reserve(kCaseFiles.size());
  for (const auto& [id, text] : kCaseFiles) {
    cases.push_back(read_case(read_yaml(
        {.name = fmt::format("study/validation/cases/{}.yaml", id), .text = std::string(text)})));
  }
  return cases;
}

}  // namespace wafersim

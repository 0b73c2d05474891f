// Runs a scenario that a test spells out, in a process of its own, with the test's kernels too.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "study/runner/runner.hpp"
#include "study/yaml_reader.hpp"

namespace wafersim {

// `scenario` is YAML, and each of `overrides` a KEY=VALUE.
inline nlohmann::json outcome_of(const std::string& scenario,
                                 const std::vector<std::string>& overrides = {}) {
  const std::vector<StudyPoint> points{
      {read_yaml({.name = "case.yaml", .text = scenario}), overrides}};
  return nlohmann::json::parse(run_points(points).front().json);
}

inline nlohmann::json success_of(const std::string& scenario,
                                 const std::vector<std::string>& overrides = {}) {
  nlohmann::json result = outcome_of(scenario, overrides);
  EXPECT_EQ(result.at("status"), "ok") << scenario << '\n' << result.value("message", "");
  return result;
}

}  // namespace wafersim

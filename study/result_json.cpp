#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <optional>
#include <variant>

#include "study/json.hpp"
#include "study/result.hpp"

namespace wafersim {
namespace {

using Json = nlohmann::ordered_json;

void nest_keys(Json& tree, const Keys& keys) {
  for (const Key& key : keys.all()) {
    std::string pointer = '/' + key.name();
    std::ranges::replace(pointer, '.', '/');
    tree[Json::json_pointer(pointer)] = value_json(key.value());
  }
}

Json resolved_scenario(const Scenario& scenario) {
  Json tree{{"machine", scenario.machine()}, {"kernel", {{"name", scenario.kernel_name()}}}};
  nest_keys(tree, scenario.kernel_keys());
  nest_keys(tree, scenario.machine_keys());
  return tree;
}

Json host_commands(const std::vector<CommandRecord>& commands, Hertz clock) {
  const auto moment = [&](std::optional<Cycles> cycles) {
    return cycles ? Json(microseconds(*cycles, clock)) : Json{};
  };
  Json list = Json::array();
  for (const CommandRecord& command : commands) {
    list.push_back({{"op", name_of(command.kind)},
                    {"bytes", command.bytes.count()},
                    {"issued_us", moment(command.issued)},
                    {"returned_us", moment(command.returned)},
                    {"completed_us", moment(command.completed)}});
  }
  return list;
}

}  // namespace

std::string result_json(const Scenario& scenario, const RunResult& result) {
  const Hertz clock = scenario.config().fabric.clock;
  Json json{
      {"format", kResultFormat}, {"version", WAFERSIM_VERSION}, {"status", name_of(result.status)}};
  if (result.status != Status::kOk) {
    json["message"] = result.message;
  }
  json["scenario"] = resolved_scenario(scenario);
  json["cycles"] = result.cycles.count();
  json["time_us"] = microseconds(result.cycles, clock);
  json["metrics"] = Json::object();
  for (const Metric& metric : result.metrics) {
    json["metrics"][metric.name] =
        std::visit([](const auto& held) { return Json(held); }, metric.value);
  }
  json["fabric"] = {{"wavelet_hops", result.wavelet_hops}};
  json["host"] = host_commands(result.host, clock);
  json["phases"] = Json::array();
  for (const auto& [cause, cycles] : result.phases) {
    json["phases"].push_back({{"phase", name_of(cause.phase)},
                              {"key", cause.key},
                              {"cycles", cycles.count()},
                              {"time_us", microseconds(cycles, clock)}});
  }
  json["bottleneck"] = result.bottleneck;
  return json_text(json);
}

bool is_result_json(std::string_view text) {
  const Json json = Json::parse(text, nullptr, false);
  return std::ranges::all_of(std::array{"format", "version", "status", "scenario", "cycles"},
                             [&](const char* name) { return json.contains(name); });
}

}  // namespace wafersim

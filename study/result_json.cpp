#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <optional>
#include <variant>

#include "base/quantity.hpp"
#include "study/result.hpp"
#include "study/value_json.hpp"

namespace wafersim {
namespace {

using Json = nlohmann::ordered_json;

// Text becomes a number only where that reads back as the same text.
Json json_of_tree(const Setting& tree) {
  if (tree.kind == Setting::Kind::kNull) {
    return {};
  }
  if (tree.kind == Setting::Kind::kScalar) {
    const auto number = parse_integer(tree.text);
    return number && std::to_string(*number) == tree.text ? Json(*number) : Json(tree.text);
  }
  Json json = tree.kind == Setting::Kind::kMap ? Json::object() : Json::array();
  for (const Setting& child : tree.children) {
    (json.is_object() ? json[child.name] : json.emplace_back()) = json_of_tree(child);
  }
  return json;
}

template <class... Types>
Json json_of(const std::variant<Types...>& value) {
  return std::visit(
      []<class Type>(const Type& held) {
        if constexpr (std::is_same_v<Type, std::monostate>) {
          return Json{};
        } else if constexpr (std::is_same_v<Type, Setting>) {
          return json_of_tree(held);
        } else {
          return Json(held);
        }
      },
      value);
}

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

Json value_json(const Value& value) { return json_of(to_plain(value)); }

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
    json["metrics"][metric.name] = json_of(metric.value);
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
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

bool is_result_json(std::string_view text) {
  const Json json = Json::parse(text, nullptr, false);
  return std::ranges::all_of(std::array{"format", "version", "status", "scenario", "cycles"},
                             [&](const char* name) { return json.contains(name); });
}

}  // namespace wafersim

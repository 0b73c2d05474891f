#include "study/runner/point.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.hpp"
#include "study/json.hpp"
#include "study/result.hpp"
#include "study/scenario.hpp"

namespace wafersim {
namespace {

constexpr auto kEndingNames =
    std::to_array<std::string_view>({name_of(Status::kOk), name_of(Status::kFailed),
                                     name_of(Status::kDeadlock), name_of(Status::kLimit), "refused",
                                     "crashed", "timeout", "out_of_memory", "lost", "interrupted"});

// A point that does not load has no resolved keys, so those of its top layer identify it.
nlohmann::ordered_json scenario_as_known(const StudyPoint& point) {
  const std::vector<Setting> layers = point.layers();
  try {
    return nlohmann::ordered_json::parse(result_json(Scenario(layers), {})).at("scenario");
  } catch (const InputError&) {
    auto tree = nlohmann::ordered_json::object();
    for (const Setting& setting : layers.back().children) {
      tree[setting.name] = setting.quote();
    }
    return tree;
  }
}

}  // namespace

StudyPoint::StudyPoint(Setting scenario, const std::vector<std::string>& overrides)
    : StudyPoint(stack_layers(std::move(scenario), overrides)) {}

StudyPoint::StudyPoint(std::vector<Setting> layers)
    : base_(std::make_shared<const std::vector<Setting>>(std::move(layers))) {}

StudyPoint StudyPoint::with(const std::vector<Setting>& settings) const {
  StudyPoint point = *this;
  point.top_.insert(point.top_.end(), settings.begin(), settings.end());
  return point;
}

std::vector<Setting> StudyPoint::layers() const {
  std::vector<Setting> layers = *base_;
  if (!top_.empty()) {
    layers.push_back(
        {.kind = Setting::Kind::kMap, .children = top_, .origin = top_.front().origin});
  }
  return layers;
}

std::string_view name_of(Ending ending) {
  return kEndingNames.at(static_cast<std::size_t>(ending));
}

std::optional<PointResult> read_point_result(std::string json) {
  const auto tree = nlohmann::ordered_json::parse(json, nullptr, false);
  const auto label = tree.find(tree.contains("cause") ? "cause" : "status");
  if (label == tree.end() || !label->is_string() || !is_result_json(json)) {
    return std::nullopt;
  }
  const auto* const name = std::ranges::find(kEndingNames, label->get<std::string>());
  if (name == kEndingNames.end()) {
    return std::nullopt;
  }
  return PointResult{.ending = static_cast<Ending>(name - kEndingNames.begin()),
                     .json = std::move(json)};
}

PointResult without_verdict(const StudyPoint& point, Ending cause, const std::string& message) {
  using Tree = nlohmann::ordered_json;
  const Tree tree{{"format", kResultFormat},
                  {"version", WAFERSIM_VERSION},
                  {"status", name_of(cause == Ending::kTimeout ? Status::kLimit : Status::kFailed)},
                  {"cause", name_of(cause)},
                  {"message", message},
                  // An interrupted sweep must not stop to load thousands of scenarios.
                  {"scenario", cause == Ending::kInterrupted ? Tree{} : scenario_as_known(point)},
                  {"cycles", nullptr},
                  {"time_us", nullptr},
                  {"metrics", Tree::object()},
                  {"fabric", {{"wavelet_hops", nullptr}}},
                  {"host", Tree::array()},
                  {"bottleneck", ""}};
  return {.ending = cause, .json = json_text(tree)};
}

std::string results_json(std::span<const PointResult> results) {
  std::string list = "[";
  for (const PointResult& result : results) {
    list += list.size() == 1 ? "\n" : ",\n";
    list += trim(result.json);
  }
  return list + "\n]\n";
}

bool is_results_json(std::string_view text) {
  const auto list = nlohmann::ordered_json::parse(text, nullptr, false);
  return list.is_array() && !list.empty() && is_result_json(list.front().dump());
}

}  // namespace wafersim

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "study/column.hpp"
#include "study/json.hpp"
#include "study/result.hpp"
#include "study/sensitivity/sensitivity.hpp"

namespace wafersim {
namespace {

std::string key_paragraph(std::string_view title, const std::vector<std::string>& keys) {
  constexpr std::size_t kLineWidth = 96;
  std::string text = keys.empty() ? "" : fmt::format("\n{}\n", title);
  std::string line;
  for (const std::string& key : keys) {
    if (line.size() + key.size() > kLineWidth) {
      text += std::exchange(line, "") + '\n';
    }
    line += "  " + key;
  }
  return line.empty() ? text : text + line + '\n';
}

}  // namespace

std::string ranking_json(const Ranking& ranking) {
  using Tree = nlohmann::ordered_json;
  Tree parameters = Tree::array();
  for (const Gain& gain : ranking.gains) {
    const auto measured = [&](double number) {
      return gain.ending == Ending::kOk ? Tree(number) : Tree{};
    };
    parameters.push_back({{"key", gain.improvement.key},
                          {"from", value_json(gain.improvement.from)},
                          {"to", value_json(gain.improvement.to)},
                          {"status", name_of(gain.ending)},
                          {"time_us", measured(gain.time_us)},
                          {"speedup", measured(gain.speedup)},
                          {"whole_run_speedup", measured(gain.whole_run_speedup)},
                          {"assumed", gain.improvement.assumed},
                          {"fitted", gain.improvement.fitted},
                          {"source", gain.improvement.source}});
    if (gain.ending != Ending::kOk) {
      parameters.back()["message"] = gain.message;
    }
  }
  const Tree tree{{"format", kResultFormat},
                  {"version", WAFERSIM_VERSION},
                  {"factor", ranking.factor},
                  {"metric", ranking.metric},
                  {"baseline_us", ranking.baseline_us},
                  {"parameters", parameters},
                  {"not_improvable", ranking.unmoved}};
  return json_text(tree);
}

std::string ranking_summary(const Ranking& ranking) {
  TableColumn keys{"parameter", "", {}};
  TableColumn changes{"change", "", {}};
  TableColumn speedups{"speed-up", "", {}};
  TableColumn whole_runs{"whole run", "", {}};
  TableColumn sources{"source", "", {}};
  std::vector<std::string> idle;
  for (const Gain& gain : ranking.gains) {
    const Improvement& change = gain.improvement;
    const std::string name = change.key + (change.assumed ? "*" : "") + (change.fitted ? "~" : "");
    if (gain.speedup == 1 && gain.whole_run_speedup == 1) {
      idle.push_back(name);
      continue;
    }
    const auto ratio = [&](double number) {
      return gain.ending == Ending::kOk ? fmt::format("{:.4f}x", number)
                                        : std::string(name_of(gain.ending));
    };
    keys.cells.emplace_back(name);
    changes.cells.emplace_back(fmt::format("{} -> {}", to_text(change.from), to_text(change.to)));
    speedups.cells.emplace_back(ratio(gain.speedup));
    whole_runs.cells.emplace_back(ratio(gain.whole_run_speedup));
    sources.cells.emplace_back(change.source);
  }
  return fmt::format(
      "Speed-up of {} ({} us) when one parameter is {} times better.\n"
      "* marks an assumed value, and ~ one that was fitted to a measurement.\n\n{}{}{}",
      ranking.metric, short_text(ranking.baseline_us), ranking.factor,
      columns_text({&keys, &changes, &speedups, &whole_runs, &sources}),
      key_paragraph("No effect:", idle),
      key_paragraph("Not improvable by this factor:", ranking.unmoved));
}

}  // namespace wafersim

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/quantity.hpp"
#include "study/describe.hpp"
#include "study/report/page.hpp"
#include "study/report/reports.hpp"
#include "study/result.hpp"

namespace wafersim {
namespace {

void add_headline(ReportPage& page, const ResultFigures& figures) {
  std::vector<HeadlineFigure> shown;
  shown.reserve(figures.metrics.size() + 1);
  for (const auto& [name, value] : figures.metrics) {
    shown.push_back({name, short_text(value), std::string(unit_of(name))});
  }
  shown.push_back({"whole run", short_text(figures.number("time_us").value_or(0)), "us"});
  page.headline(shown);
}

void add_bottleneck(ReportPage& page, const Scenario& scenario, const std::string& bottleneck) {
  if (bottleneck.empty()) {
    return;
  }
  page.heading("Bottleneck");
  const Key* key = scenario.machine_keys().find(bottleneck);
  page.paragraph(
      key == nullptr
          ? fmt::format("The largest share of the whole run's time is the {}'s own doing, which no "
                        "key of the machine shortens.",
                        bottleneck)
          : fmt::format("The largest share of the whole run's time depends on {} ({}), which is "
                        "{}{}.",
                        key->name(), key->meaning(), key->value_text(),
                        is_assumed(*key) ? " by assumption" : ""));
}

// One bar for these neighbors. Its label holds only numbers and fixed names, so needs no escaping.
std::string timeline_row(std::span<const CommandRecord> commands, std::size_t first, Cycles end,
                         Hertz clock) {
  std::set<std::string_view> kinds;
  Bytes bytes;
  Cycles returned;
  Cycles completed;
  for (const CommandRecord& command : commands) {
    kinds.insert(name_of(command.kind));
    bytes += command.bytes;
    returned = std::max(returned, command.returned.value_or(end));
    completed = std::max(completed, command.completed.value_or(end));
  }
  const std::string_view op = kinds.size() == 1 ? *kinds.begin() : "mixed";
  return fmt::format(
      R"({{"label":"#{}{} {}{}","op":"{}","issued":{},"returned":{},"completed":{}}})", first + 1,
      commands.size() == 1 ? "" : fmt::format("-{}", first + commands.size()), op,
      bytes == Bytes{} ? "" : ", " + format_quantity(bytes), op,
      microseconds(commands.front().issued, clock), microseconds(returned, clock),
      microseconds(completed, clock));
}

void add_timeline(ReportPage& page, const RunResult& result, Hertz clock) {
  constexpr std::size_t kMostRows = 40;
  const std::span<const CommandRecord> commands = result.host;
  if (commands.empty()) {
    return;
  }
  const std::size_t share = (commands.size() + kMostRows - 1) / kMostRows;
  std::vector<std::string> rows;
  for (std::size_t first = 0; first < commands.size(); first += share) {
    rows.push_back(timeline_row(commands.subspan(first, std::min(share, commands.size() - first)),
                                first, result.cycles, clock));
  }
  page.heading("Host commands");
  page.figure("timeline", fmt::format(R"({{"end":{},"rows":[{}]}})",
                                      microseconds(result.cycles, clock), fmt::join(rows, ",")));
}

void add_keys(ReportPage& page, std::string_view title, const Keys& keys) {
  TableColumn names{"key", "", {}};
  TableColumn values{"value", "", {}};
  TableColumn meanings{"meaning", "", {}};
  TableColumn notes{"", "", {}};
  for (const Key& key : keys.all()) {
    names.cells.emplace_back(key.name());
    values.cells.emplace_back(key.value_text());
    meanings.cells.emplace_back(key.meaning());
    notes.cells.emplace_back(is_assumed(key) ? "assumed" : "");
  }
  page.heading(title);
  page.table({&names, &values, &notes, &meanings});
}

}  // namespace

std::string run_report(const Scenario& scenario, const RunResult& result) {
  const ResultFigures figures = read_figures(result_json(scenario, result));
  const auto& [dims, offsets, core] = result.placement;
  ReportPage page(figures.subject,
                  fmt::format("{} x {} PEs in a fabric of {} x {}; {} cycles; {} wavelet hops; {}",
                              core.width, core.height, dims.width, dims.height,
                              result.cycles.count(), result.wavelet_hops, name_of(result.status)));
  if (result.status != Status::kOk) {
    page.warning(result.message);
  }
  add_headline(page, figures);
  add_bottleneck(page, scenario, result.bottleneck);
  add_timeline(page, result, scenario.config().fabric.clock);
  add_keys(page, "Kernel", scenario.kernel_keys());
  add_keys(page, "Machine", scenario.machine_keys());
  return page.html();
}

}  // namespace wafersim

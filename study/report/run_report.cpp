#include <fmt/format.h>

#include "study/provenance.hpp"
#include "study/report/heat_maps.hpp"
#include "study/report/page.hpp"
#include "study/report/reports.hpp"
#include "study/report/time_figures.hpp"
#include "study/result.hpp"
#include "study/statistics/statistics_files.hpp"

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

void add_buffer_fill(ReportPage& page, const Statistics& statistics, CommandKind kind) {
  const BufferUse* fullest = nullptr;
  for (const BufferUse& buffer : statistics.buffers) {
    if (buffer.kind == kind && (fullest == nullptr || buffer.peak > fullest->peak)) {
      fullest = &buffer;
    }
  }
  if (fullest != nullptr) {
    page.paragraph(fmt::format("The fullest {} buffer, in row {}, held {} of {} words.",
                               side_of(*fullest), fullest->y, fullest->peak, fullest->capacity));
  }
}

std::string basis_of(const Key& key) {
  if (is_fitted(key)) {
    return "fitted";
  }
  return is_assumed(key) ? "assumed" : "";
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
    notes.cells.emplace_back(basis_of(key));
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
  const Config& config = scenario.config();
  add_phases(page, result, config.fabric.clock);
  add_timeline(page, result, config.fabric.clock);
  if (config.memcpy.west_buf > 0) {
    add_buffer_fill(page, result.statistics, CommandKind::kH2d);
  }
  if (config.memcpy.east_buf > 0) {
    add_buffer_fill(page, result.statistics, CommandKind::kD2h);
  }
  add_heat_maps(page, result, config.memcpy);
  add_keys(page, "Kernel", scenario.kernel_keys());
  add_keys(page, "Machine", scenario.machine_keys());
  return page.html();
}

}  // namespace wafersim

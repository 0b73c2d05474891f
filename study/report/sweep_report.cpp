#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "study/report/curves.hpp"
#include "study/report/page.hpp"
#include "study/report/reports.hpp"

namespace wafersim {
namespace {

using PlotData = nlohmann::ordered_json;

template <class Number>
PlotData or_null(const std::optional<Number>& number) {
  return number ? PlotData(*number) : PlotData{};
}

PlotData plotted_figure(const SweepCurves& curves, const TableColumn& figure) {
  PlotData values = PlotData::array();
  for (std::size_t row = 0; row < curves.table.rows(); ++row) {
    values.push_back(or_null(curves.y(figure, row)));
  }
  return {{"title", figure.heading()},
          {"values", values},
          {"lowerIsBetter", better_of(figure.name) == Better::kLower},
          {"best", or_null(curves.best(figure))},
          {"knee", or_null(curves.knee(figure))},
          {"findings", curves.findings(figure)}};
}

std::string plot_json(const SweepCurves& curves, const TableColumn& headline) {
  PlotData data{{"x",
                 {{"title", curves.x.heading()},
                  {"numeric", curves.numeric},
                  {"logarithmic", curves.logarithmic}}},
                {"figures", PlotData::array({plotted_figure(curves, headline)})}};
  for (const Datum& cell : curves.x.cells) {
    data["x"]["values"].push_back(curves.numeric ? or_null(number_of(cell))
                                                 : PlotData(short_text(cell)));
  }
  for (const CurveRows& rows : curves.curves) {
    std::vector<std::string> settings;
    for (const TableColumn& key : curves.table.keys) {
      if (&key != &curves.x &&
          std::ranges::count(key.cells, key.cells[0]) < std::ssize(key.cells)) {
        settings.push_back(cell_text(key, rows.front()));
      }
    }
    data["curves"].push_back({{"settings", settings}, {"rows", rows}});
  }
  for (const TableColumn& figure : curves.table.figures) {
    if (&figure != &headline && figure.is_numeric()) {
      data["figures"].push_back(plotted_figure(curves, figure));
    }
  }
  return data.dump(-1, ' ', false, PlotData::error_handler_t::replace);
}

}  // namespace

std::string sweep_report(const SweepCurves& curves) {
  const SweepTable& table = curves.table;
  std::vector<std::string> keys(table.keys.size());
  std::ranges::transform(table.keys, keys.begin(), &TableColumn::name);
  ReportPage page(table.subject.empty() ? "Sweep" : "Sweep of " + table.subject,
                  fmt::format("{} point{} over {}", table.rows(), table.rows() == 1 ? "" : "s",
                              fmt::join(keys, ", ")));

  std::vector<std::string_view> marks(table.rows());
  std::ranges::transform(table.endings, marks.begin(),
                         [](Ending ending) { return ending == Ending::kOk ? "" : "bad"; });
  std::vector<const TableColumn*> columns = table.columns();
  if (const auto bad = std::ranges::count(marks, "bad"); bad > 0) {
    const auto first = static_cast<std::size_t>(std::ranges::find(marks, "bad") - marks.begin());
    page.warning(
        fmt::format("Not ok, and so not drawn: {} of the points. The first is labelled {}:\n{}",
                    bad, name_of(table.endings[first]), exact_text(table.message.cells[first])));
  } else {
    std::erase(columns, &table.status);
    std::erase(columns, &table.message);
  }

  if (const TableColumn* headline = curves.headline()) {
    const std::size_t best = *curves.best(*headline);
    std::vector<HeadlineFigure> figures{
        {"best " + headline->name, short_text(headline->cells[best]), headline->unit}};
    for (const TableColumn& key : table.keys) {
      figures.push_back({"at " + key.name, short_text(key.cells[best]), key.unit});
    }
    if (const auto knee = curves.knee(*headline)) {
      figures.push_back(
          {"knee at " + curves.x.name, short_text(curves.x.cells[*knee]), curves.x.unit});
      marks[*knee] = "knee";
    }
    marks[best] = "best";
    page.headline(figures);
    page.figure("curves", plot_json(curves, *headline));
  }
  page.heading("Every point");
  page.table(columns, marks);
  return page.html();
}

}  // namespace wafersim

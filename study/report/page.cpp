#include "study/report/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "study/report/reports.hpp"

namespace wafersim {
namespace {

using ReportAsset = std::pair<std::string_view, const char*>;
constexpr auto kReportAssets = std::to_array<ReportAsset>({
#include "report_assets.inc"
});

constexpr std::string_view kPageStart =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"generator\" content=\"wafersim ";

std::string_view report_asset(std::string_view name) {
  const auto* const asset = std::ranges::find(kReportAssets, name, &ReportAsset::first);
  if (asset == kReportAssets.end()) {
    throw std::logic_error(fmt::format("no report asset is named {}", name));
  }
  return asset->second;
}

// For an element's text or for an attribute in double quotes.
std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    switch (letter) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

std::string_view cell_class(const TableColumn& column) {
  return column.is_numeric() ? R"( class="number")" : "";
}

}  // namespace

ReportPage::ReportPage(std::string title, std::string_view subtitle)
    : title_(std::move(title)),
      body_(fmt::format("<h1>{}</h1>\n<p class=\"subtitle\">{}</p>\n", html_text(title_),
                        html_text(subtitle))) {}

void ReportPage::heading(std::string_view text) {
  body_ += fmt::format("<h2>{}</h2>\n", html_text(text));
}

void ReportPage::paragraph(std::string_view text) {
  body_ += fmt::format("<p>{}</p>\n", html_text(text));
}

void ReportPage::warning(std::string_view text) {
  body_ += fmt::format("<p class=\"warning\">{}</p>\n", html_text(text));
}

void ReportPage::headline(const std::vector<HeadlineFigure>& figures) {
  body_ += "<dl class=\"headline\">\n";
  for (const auto& [label, value, unit] : figures) {
    body_ += fmt::format("<div><dt>{}</dt><dd>{} <small>{}</small></dd></div>\n", html_text(label),
                         html_text(value), html_text(unit));
  }
  body_ += "</dl>\n";
}

void ReportPage::figure(std::string_view kind, std::string_view json) {
  body_ += fmt::format("<figure data-kind=\"{}\" data-json=\"{}\"></figure>\n", html_text(kind),
                       html_text(json));
  if (std::ranges::find(scripts_, kind) == scripts_.end()) {
    scripts_.emplace_back(kind);
  }
}

void ReportPage::table(const std::vector<const TableColumn*>& columns,
                       const std::vector<std::string_view>& marks) {
  body_ += "<div class=\"scroll\"><table>\n<thead><tr>";
  for (const TableColumn* column : columns) {
    const bool has_unit = column->heading() != column->name;
    body_ += fmt::format("<th{}>{}<small>{}</small></th>", cell_class(*column),
                         html_text(column->name), has_unit ? html_text(column->unit) : "");
  }
  body_ += "</tr></thead>\n<tbody>\n";
  std::vector<std::string_view> classes(columns.size());
  std::ranges::transform(columns, classes.begin(), [](auto* one) { return cell_class(*one); });
  for (std::size_t row = 0; row < columns.front()->cells.size(); ++row) {
    body_ += fmt::format("<tr class=\"{}\">", marks.empty() ? "" : html_text(marks[row]));
    for (std::size_t i = 0; i < columns.size(); ++i) {
      body_ +=
          fmt::format("<td{}>{}</td>", classes[i], html_text(short_text(columns[i]->cells[row])));
    }
    body_ += "</tr>\n";
  }
  body_ += "</tbody>\n</table></div>\n";
}

std::string ReportPage::html() const {
  std::string page = fmt::format(
      R"({}{}">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}</title>
<style>
{}</style>
</head>
<body>
{}<footer>Simulated by wafersim {}</footer>
)",
      kPageStart, WAFERSIM_VERSION, html_text(title_), report_asset("style"), body_,
      WAFERSIM_VERSION);
  for (const std::string& script : scripts_) {
    page += fmt::format("<script>\n{}</script>\n", report_asset(script));
  }
  return page + "</body>\n</html>\n";
}

bool is_report_html(std::string_view text) { return text.starts_with(kPageStart); }

}  // namespace wafersim

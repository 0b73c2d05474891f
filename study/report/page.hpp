// A report as one HTML file that needs no network. Everything passed in is text, and stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "study/column.hpp"

namespace wafersim {

struct HeadlineFigure {
  std::string label;
  std::string value;
  std::string unit;
};

// Each call adds to the end of the page.
class ReportPage {
 public:
  ReportPage(std::string title, std::string_view subtitle);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  void warning(std::string_view text);
  void headline(const std::vector<HeadlineFigure>& figures);
  // The script `kind`.js of this folder draws it from `json`, and is carried only if it is used.
  void figure(std::string_view kind, std::string_view json);
  // `marks` is empty, or has for each row a word that styles it: best, knee, bad or nothing.
  void table(const std::vector<const TableColumn*>& columns,
             const std::vector<std::string_view>& marks = {});

  [[nodiscard]] std::string html() const;

 private:
  std::string title_;
  std::string body_;
  std::vector<std::string> scripts_{"chart", "figures"};
};

}  // namespace wafersim

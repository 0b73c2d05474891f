// The two kinds of report.html. Equal results give equal bytes.
#pragma once

#include <string>
#include <string_view>

namespace wafersim {

class Scenario;
struct RunResult;
class SweepCurves;

inline constexpr const char* kReportFile = "report.html";

std::string run_report(const Scenario& scenario, const RunResult& result);
std::string sweep_report(const SweepCurves& curves);

bool is_report_html(std::string_view text);

}  // namespace wafersim

// A sweep's results with one row per point, and that table as CSV.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "study/column.hpp"
#include "study/sweep/plan.hpp"

namespace wafersim {

struct SweepTable {
  SweepTable(const SweepPlan& plan, std::span<const PointResult> results);

  // As in "bandwidth_test on cs2"; empty if that differs between points.
  std::string subject;
  std::vector<Ending> endings;
  std::vector<TableColumn> keys;
  // The metrics of every point, then the figures of the whole run.
  std::vector<TableColumn> figures;
  TableColumn status{"status", "", {}};
  TableColumn bottleneck{"bottleneck", "", {}};
  TableColumn message{"message", "", {}};

  [[nodiscard]] std::size_t rows() const { return endings.size(); }
  // In the order of the CSV.
  [[nodiscard]] std::vector<const TableColumn*> columns() const;
};

std::string results_csv(const SweepTable& table);
bool is_results_csv(std::string_view text);

}  // namespace wafersim

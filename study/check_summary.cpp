#include <fmt/format.h>

#include <bit>

#include "base/memory_ceiling.hpp"
#include "study/result.hpp"
#include "study/summary_table.hpp"

namespace wafersim {

std::string check_summary(const Scenario& scenario, const Inspection& inspection) {
  const Config& config = scenario.config();
  const auto peak = [](const Peak& most, std::int64_t available, std::string_view unit = "") {
    return fmt::format("{} of {}{}, at ({}, {})", most.used, available, unit, most.at.x, most.at.y);
  };
  // Host I/O takes three colors, the first output queue and some input queues.
  const int colors = config.fabric.colors - 3;
  const auto queues = [&](const Peak& most, const std::vector<int>& depths, int reserved) {
    const std::int64_t available = std::ssize(depths) - reserved;
    return (inspection.queues_are_exact ? "" : "up to ") +
           peak({std::min(most.used, available), most.at}, available);
  };
  const SummaryRows run{
      {"PEs", placement_text(inspection.placement)},
      {"colors", fmt::format("{} of {}", std::popcount(inspection.colors), colors)},
      {"memory to simulate", "about " + rounded(inspection.host_memory)},
  };
  const SummaryRows fullest{
      {"colors", peak(inspection.router_colors, colors)},
      {"input queues",
       queues(inspection.input_queues, config.pe.input_queues, config.memcpy.input_queues)},
      {"output queues", queues(inspection.output_queues, config.pe.output_queues, 1)},
      {"tasks", peak(inspection.tasks, kTaskIds, " ids")},
      {"memory", peak(inspection.memory_bytes, config.pe.memory.count(), " bytes")},
  };
  return fmt::format("{} on {}: {}\n\n{}\nThe fullest PE\n{}", scenario.kernel_name(),
                     scenario.machine(), inspection.flaws.empty() ? "ok" : "broken",
                     summary_table(run), summary_table(fullest));
}

}  // namespace wafersim

#include <fmt/format.h>

#include <map>
#include <variant>

#include "base/quantity.hpp"
#include "study/result.hpp"
#include "study/summary_table.hpp"

namespace wafersim {
namespace {

std::string metric_text(const Metric& metric) {
  return std::visit(
      []<class Type>(const Type& value) {
        if constexpr (std::is_same_v<Type, double>) {
          return fmt::format("{:.7g}", value);
        } else if constexpr (std::is_arithmetic_v<Type>) {
          return fmt::to_string(value);
        } else {
          return fmt::format("[{}]", fmt::join(value, ", "));
        }
      },
      metric.value);
}

std::string host_text(const std::vector<CommandRecord>& commands) {
  std::map<CommandKind, std::pair<std::int64_t, Bytes>> totals;
  for (const CommandRecord& command : commands) {
    auto& [count, bytes] = totals[command.kind];
    ++count;
    bytes += command.bytes;
  }
  std::vector<std::string> parts;
  for (const auto& [kind, total] : totals) {
    parts.push_back(fmt::format("{} {}", total.first, name_of(kind)));
    if (kind != CommandKind::kLaunch) {
      parts.back() += fmt::format(" ({})", format_quantity(total.second));
    }
  }
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

std::string result_summary(const Scenario& scenario, const RunResult& result) {
  SummaryRows run{
      {"PEs", placement_text(result.placement)},
      {"whole run", fmt::format("{} cycles, {:.3f} us", result.cycles.count(),
                                microseconds(result.cycles, scenario.config().fabric.clock))},
      {"wavelet hops", fmt::to_string(result.wavelet_hops)},
      {"host commands", host_text(result.host)},
  };
  if (!result.bottleneck.empty()) {
    run.emplace_back("bottleneck", result.bottleneck);
  }
  SummaryRows metrics;
  for (const Metric& metric : result.metrics) {
    metrics.emplace_back(metric.name, metric_text(metric));
  }

  std::string text = fmt::format("{} on {}: {}\n", scenario.kernel_name(), scenario.machine(),
                                 name_of(result.status));
  if (!metrics.empty()) {
    text += '\n' + summary_table(metrics);
  }
  SummaryRows phases;
  for (const auto& [cause, cycles] : result.phases) {
    const double share =
        static_cast<double>(cycles.count()) / static_cast<double>(result.cycles.count());
    phases.emplace_back(
        name_of(cause.phase),
        fmt::format("{:>12.3f} us {:5.1f}%  {}",
                    microseconds(cycles, scenario.config().fabric.clock), 100 * share, cause.key));
  }
  return text + '\n' + summary_table(run) + (phases.empty() ? "" : '\n' + summary_table(phases));
}

}  // namespace wafersim

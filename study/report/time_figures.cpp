#include "study/report/time_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "base/quantity.hpp"

namespace wafersim {
namespace {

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

std::vector<std::string> command_rows(const RunOutcome& run, Hertz clock) {
  constexpr std::size_t kMostRows = 40;
  const std::span<const CommandRecord> commands = run.host;
  const std::size_t share = (commands.size() + kMostRows - 1) / kMostRows;
  std::vector<std::string> rows;
  for (std::size_t first = 0; first < commands.size(); first += share) {
    rows.push_back(timeline_row(commands.subspan(first, std::min(share, commands.size() - first)),
                                first, run.cycles, clock));
  }
  return rows;
}

using BusySpans = std::vector<std::pair<Cycles, Cycles>>;

// Closing the gaps that are too narrow to see bounds the size of the page.
BusySpans without_gaps(BusySpans spans, Cycles narrowest) {
  std::ranges::sort(spans);
  BusySpans joined;
  for (const auto& [start, end] : spans) {
    if (joined.empty() || start > joined.back().second + narrowest) {
      joined.emplace_back(start, end);
    }
    joined.back().second = std::max(joined.back().second, end);
  }
  return joined;
}

std::vector<std::string> channel_bars(const RunOutcome& run, Hertz clock) {
  constexpr int kMostRows = 16;
  constexpr std::int64_t kMostBarsInRow = 500;
  const int channels = run.statistics.channels;
  const auto share = static_cast<int>(ceil_div(channels, kMostRows));
  std::map<std::pair<int, CommandKind>, BusySpans> rows;
  for (const ChannelTransfer& transfer : run.statistics.transfers) {
    rows[{transfer.channel / share * share, transfer.kind}].emplace_back(transfer.start,
                                                                         transfer.end);
  }
  std::vector<std::string> bars;
  for (const auto& [row, spans] : rows) {
    const auto [first, kind] = row;
    const int last = std::min(first + share, channels) - 1;
    const std::string label = first == last ? fmt::format("channel {}", first)
                                            : fmt::format("channels {}-{}", first, last);
    for (const auto& [start, end] :
         without_gaps(spans, Cycles{run.cycles.count() / kMostBarsInRow})) {
      bars.push_back(fmt::format(R"({{"label":"{}","op":"{}","issued":{},"completed":{}}})", label,
                                 name_of(kind), microseconds(start, clock),
                                 microseconds(end, clock)));
    }
  }
  return bars;
}

}  // namespace

void add_phases(ReportPage& page, const RunOutcome& run, Hertz clock) {
  if (run.phases.empty()) {
    return;
  }
  std::vector<std::string> phases;
  phases.reserve(run.phases.size());
  for (const auto& [cause, cycles] : run.phases) {
    phases.push_back(fmt::format(R"({{"phase":"{}","key":"{}","time":{}}})", name_of(cause.phase),
                                 cause.key, microseconds(cycles, clock)));
  }
  page.figure("phases", fmt::format(R"({{"end":{},"phases":[{}]}})",
                                    microseconds(run.cycles, clock), fmt::join(phases, ",")));
}

void add_timeline(ReportPage& page, const RunOutcome& run, Hertz clock) {
  if (run.host.empty()) {
    return;
  }
  page.heading("Host commands and channels");
  page.figure("timeline",
              fmt::format(R"({{"end":{},"commands":[{}],"transfers":[{}]}})",
                          microseconds(run.cycles, clock), fmt::join(command_rows(run, clock), ","),
                          fmt::join(channel_bars(run, clock), ",")));
}

}  // namespace wafersim

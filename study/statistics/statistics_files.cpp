#include "study/statistics/statistics_files.hpp"

#include <array>
#include <map>
#include <utility>

namespace wafersim {
namespace {

void print_pe_rows(OutputStream& out, const RunResult& result) {
  const std::vector<PeCycles>& pes = result.statistics.pes;
  for (std::size_t index = 0; index < pes.size(); ++index) {
    const auto [x, y] = result.placement.core.coord(index);
    const auto& [busy, waiting, blocked, idle] = pes[index];
    out.print("{},{},{},{},{},{}\n", x, y, busy.count(), waiting.count(), blocked.count(),
              idle.count());
  }
}

void print_link_rows(OutputStream& out, const RunResult& result) {
  for (const auto& [at, port, color, wavelets, stalls] : result.statistics.links) {
    out.print("{},{},{},{},{},{}\n", at.x, at.y, name_of(port), number(color), wavelets,
              stalls.count());
  }
}

void print_channel_rows(OutputStream& out, const RunResult& result) {
  struct Total {
    std::int64_t copies = 0;
    std::int64_t words = 0;
    Cycles busy;
    std::int64_t restarts = 0;
  };
  std::map<std::pair<int, CommandKind>, Total> totals;
  for (const ChannelTransfer& transfer : result.statistics.transfers) {
    Total& total = totals[{transfer.channel, transfer.kind}];
    ++total.copies;
    total.words += transfer.words;
    total.busy += transfer.busy;
    total.restarts += transfer.restarts;
  }
  for (int channel = 0; channel < result.statistics.channels; ++channel) {
    for (const CommandKind kind : {CommandKind::kH2d, CommandKind::kD2h}) {
      const auto& [copies, words, busy, restarts] = totals[{channel, kind}];
      out.print("{},{},{},{},{},{:.6g},{}\n", channel, name_of(kind), copies, words, busy.count(),
                percent_of(busy, result.cycles), restarts);
    }
  }
}

void print_buffer_rows(OutputStream& out, const RunResult& result) {
  for (const BufferUse& buffer : result.statistics.buffers) {
    out.print("{},{},{},{},{},{:.6g}\n", buffer.y, side_of(buffer), buffer.capacity, buffer.words,
              buffer.peak, percent_of(buffer.peak, buffer.capacity));
  }
}

// Cells are numbers and fixed names, so none needs quoting.
struct StatisticsTable {
  std::string_view file;
  std::string_view header;
  void (*print_rows)(OutputStream&, const RunResult&);
};

constexpr auto kStatisticsTables = std::to_array<StatisticsTable>({
    {"pes.csv", "x,y,busy (cycles),waiting (cycles),blocked (cycles),idle (cycles)\n",
     print_pe_rows},
    {"links.csv", "x,y,port,color,wavelets,stalls (cycles)\n", print_link_rows},
    {"channels.csv", "channel,direction,copies,moved (words),busy (cycles),use (%),restarts\n",
     print_channel_rows},
    {"buffers.csv", "y,side,capacity (words),moved (words),peak (words),peak_fill (%)\n",
     print_buffer_rows},
});

}  // namespace

StatisticsFiles::StatisticsFiles(const std::filesystem::path& folder) {
  files_.reserve(kStatisticsTables.size());
  for (const StatisticsTable& table : kStatisticsTables) {
    files_.emplace_back(folder / table.file, table.header);
  }
}

void StatisticsFiles::write(const RunResult& result) const {
  for (std::size_t i = 0; i < files_.size(); ++i) {
    files_[i].stream([&](OutputStream& out) {
      out.put(kStatisticsTables[i].header);
      kStatisticsTables[i].print_rows(out, result);
    });
  }
}

}  // namespace wafersim

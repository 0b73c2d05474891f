// A row's use of its eastward links: which wavelet is where, and how many hops they have made.
#include <algorithm>
#include <numeric>

#include "models/io/row.hpp"

namespace wafersim {

void MemcpyRow::occupy(Cycles slot) {
  const Cycles next_cycle = engine_.wheel.now() + 1_cycles;
  // No lease begins while slots are ahead, so only the first of a series needs to end any.
  if (leases > 0 && last_slot < next_cycle) {
    const Cycles when = std::max(next_cycle, clock_.now());
    for (int x = 0; x < placement_.core.width; ++x) {
      engine_.wheel.wake(engine_.ids.router({x, y_}), when);
    }
  }
  last_slot = std::max(last_slot, slot);
  engine_.note_movement(at_pe(slot, placement_.core.width));
}

std::optional<MemcpyRow::Stretch> MemcpyRow::occupant(Cycles slot) const {
  const int east_edge = placement_.core.width;
  const auto streamed = std::ranges::lower_bound(streamed_, slot, {}, &StreamedSlot::slot);
  if (streamed != streamed_.end() && streamed->slot == slot) {
    return Stretch{streamed->x, east_edge};
  }

  const auto later = std::ranges::upper_bound(jobs_, slot, {}, &RowJob::announced);
  if (later == jobs_.begin()) {
    return std::nullopt;
  }
  const RowJob& job = *std::prev(later);
  const Command& command = *job.command;
  if (job.announced == slot) {
    return Stretch{0, command.columns.last()};
  }
  const bool inbound = command.kind == CommandKind::kH2d;
  const Timeline& slots = buffer(command).slots();
  const std::int64_t word = slots.count_before(slot);
  if (const Run run = slots.from(word); word >= job.first_word + command.words_per_row() ||
                                        run.words == 0 || to_cycle(run.start) != slot ||
                                        (command.stream && !inbound)) {
    return std::nullopt;
  }
  const int x = command.columns.at(command.column_at(word - job.first_word));
  return inbound ? Stretch{0, x} : Stretch{x, east_edge};
}

bool MemcpyRow::crosses(Cycles slot, int x) const {
  const auto stretch = occupant(slot);
  return stretch && stretch->first <= x && x < stretch->last;
}

// Wavelets to or from column `x`. Those of kind kLaunch are the wavelets of all commands.
void MemcpyRow::count_hops(CommandKind kind, int x, std::int64_t wavelets) {
  const int width = placement_.core.width;
  engine_.wavelet_hops +=
      wavelets * (kind == CommandKind::kD2h ? width - 1 - x + placement_.east_links()
                                            : placement_.west_links() + x);
  if (engine_.instruments) {
    std::vector<std::int64_t>& ends = wavelet_ends_[number(kind)];
    ends.resize(static_cast<std::size_t>(width));
    ends[static_cast<std::size_t>(x)] += wavelets;
  }
}

// A wavelet's hops count from the moment of its slot. Streamed output is counted as it is taken.
void MemcpyRow::count_hops(const RowJob& job, Cycles end) {
  const Command& command = *job.command;
  if (job.announced >= end) {
    return;
  }
  count_hops(CommandKind::kLaunch, command.columns.last(), 1);
  if (command.kind == CommandKind::kLaunch ||
      (command.stream && command.kind == CommandKind::kD2h)) {
    return;
  }
  const std::int64_t words = buffer(command).slots().count_before(end) - job.first_word;
  for (int column = command.columns.count - command.stream_columns();
       column < command.columns.count; ++column) {
    count_hops(command.kind, command.columns.at(column), command.elements_before(column, words));
  }
}

// A job is kept until its PEs are done and its last wavelet has left the row.
void MemcpyRow::retire() {
  const Cycles gone = engine_.wheel.now() - east_.latency();
  while (retired_ + 1 < announced_ && jobs_[0].unfinished == 0 && jobs_[1].announced < gone) {
    count_hops(jobs_[0], jobs_[1].announced);
    promised_ = promised_ == &jobs_.front() ? nullptr : promised_;
    jobs_.pop_front();
    ++retired_;
  }
}

void MemcpyRow::settle(Cycles end) {
  for (const RowJob& job : jobs_) {
    count_hops(job, end);
  }
  if (engine_.instruments) {
    report(engine_.instruments->statistics, end);
  }
}

void MemcpyRow::report(Statistics& statistics, Cycles end) {
  const int width = placement_.core.width;
  for (const auto& [kind, color] : {std::pair{CommandKind::kD2h, kD2hColor},
                                    {CommandKind::kLaunch, kCommandColor},
                                    {CommandKind::kH2d, kH2dColor}}) {
    const std::vector<std::int64_t>& ends = wavelet_ends_[number(kind)];
    const bool outbound = kind == CommandKind::kD2h;
    std::int64_t wavelets = outbound ? 0 : std::reduce(ends.begin(), ends.end());
    for (int x = -placement_.west_links(); x < width - 1 + placement_.east_links(); ++x) {
      if (x >= 0 && x < std::ssize(ends)) {
        wavelets += ends[static_cast<std::size_t>(x)] * (outbound ? 1 : -1);
      }
      if (wavelets > 0) {
        statistics.links.push_back({{x, y_}, Port::kEast, color, wavelets, {}});
      }
    }
  }
  statistics.buffers.push_back(west_.use(y_, end));
  statistics.buffers.push_back(east_.use(y_, end));
}

}  // namespace wafersim

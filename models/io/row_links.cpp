// A row's use of its eastward links: which wavelet is where, and how many hops they have made.
#include <algorithm>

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
  engine_.note_activity(at_pe(slot, placement_.core.width));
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

std::int64_t MemcpyRow::hops_to_host(int x) const {
  return placement_.core.width - 1 - x + placement_.east_links();
}

// A wavelet's hops count from the moment of its slot. Streamed output is counted as it is taken.
std::int64_t MemcpyRow::hops_before(const RowJob& job, Cycles end) const {
  const Command& command = *job.command;
  if (job.announced >= end) {
    return 0;
  }
  std::int64_t hops = placement_.west_links() + command.columns.last();
  const bool inbound = command.kind == CommandKind::kH2d;
  if (command.kind == CommandKind::kLaunch || (command.stream && !inbound)) {
    return hops;
  }
  const std::int64_t words = buffer(command).slots().count_before(end) - job.first_word;
  for (int column = command.columns.count - command.stream_columns();
       column < command.columns.count; ++column) {
    const int x = command.columns.at(column);
    hops += command.elements_before(column, words) *
            (inbound ? placement_.west_links() + x : hops_to_host(x));
  }
  return hops;
}

// A job is kept until its PEs are done and its last wavelet has left the row.
void MemcpyRow::retire() {
  const Cycles gone = engine_.wheel.now() - east_.latency();
  while (retired_ + 1 < announced_ && jobs_[0].unfinished == 0 && jobs_[1].announced < gone) {
    engine_.wavelet_hops += hops_before(jobs_[0], jobs_[1].announced);
    jobs_.pop_front();
    ++retired_;
  }
}

void MemcpyRow::settle(Cycles end) {
  for (const RowJob& job : jobs_) {
    engine_.wavelet_hops += hops_before(job, end);
  }
}

}  // namespace wafersim

#include "tests/models/observed.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace wafersim {
namespace {

std::string counters_of(const RunOutcome& outcome) {
  std::string text;
  for (const auto& [cause, cycles] : outcome.phases) {
    text += fmt::format("{} {}\n", cause.key, cycles.count());
  }
  const Statistics& statistics = outcome.statistics;
  for (const auto& [busy, waiting, blocked, idle] : statistics.pes) {
    text += fmt::format("pe {} {} {} {}\n", busy.count(), waiting.count(), blocked.count(),
                        idle.count());
    if (busy + waiting + blocked + idle != outcome.cycles ||
        std::min({busy, waiting, blocked, idle}) < 0_cycles) {
      throw std::logic_error("a PE's cycles do not add up: " + text);
    }
  }
  std::int64_t hops = 0;
  for (const LinkUse& link : statistics.links) {
    text += fmt::format("link {} {} {} {} {} {}\n", link.at.x, link.at.y, name_of(link.port),
                        number(link.color), link.wavelets, link.stalls.count());
    hops += is_link(link.port) ? link.wavelets : 0;
  }
  if (!statistics.pes.empty() && hops != outcome.wavelet_hops) {
    throw std::logic_error("the links' wavelets do not add up to the hops");
  }
  for (const BufferUse& buffer : statistics.buffers) {
    text += fmt::format("buffer {} {}\n", buffer.words, buffer.peak);
  }
  for (const ChannelTransfer& transfer : statistics.transfers) {
    text += fmt::format("channel {} {}\n", transfer.start.count(), transfer.end.count());
  }
  const Trace& trace = outcome.trace;
  return text + fmt::format("trace {} {} {}\n", trace.tasks.size(), trace.operations.size(),
                            trace.wavelets.size());
}

}  // namespace

std::uint64_t digest(std::span<const Word> words) {
  std::uint64_t sum = 0;
  for (const Word word : words) {
    sum = mix(sum + word + 1);
  }
  return sum;
}

std::string observed(const RunOutcome& outcome, const Wafer& wafer) {
  std::string text =
      fmt::format("{} {}\n{} cycles, {} hops, {}\n", number(outcome.status), wafer.steps(),
                  outcome.cycles.count(), outcome.wavelet_hops, outcome.message);
  for (const CommandRecord& record : outcome.host) {
    text +=
        fmt::format("{} {} {}\n", record.issued.count(), record.returned.value_or(kNever).count(),
                    record.completed.value_or(kNever).count());
  }
  return text + counters_of(outcome);
}

}  // namespace wafersim

#include "study/trace/waveform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.hpp"

namespace wafersim {
namespace {

class WaveformBuilder {
 public:
  WaveformBuilder(Waveform& waveform, const TracedRun& run) : waveform_(waveform), run_(run) {}

  void build() {
    const RunOutcome& outcome = run_.outcome;
    for (const CommandRecord& command : outcome.host) {
      pulse({kHost, Source::kCommand, number(command.kind)}, command.issued,
            command.completed.value_or(outcome.cycles));
    }
    for (const ChannelTransfer& transfer : outcome.statistics.transfers) {
      pulse(
          {kHost, Source::kChannel, static_cast<unsigned>(transfer.channel), number(transfer.kind)},
          transfer.start, transfer.end);
    }
    for (const auto& [at, task, start, end] : outcome.trace.tasks) {
      pulse({at, Source::kTask}, start, end, {.id = static_cast<std::uint8_t>(task)});
    }
    for (const OperationSpan& span : outcome.trace.operations) {
      pulse(span.microthread ? Slot{span.at, Source::kMicrothread, number(*span.microthread)}
                             : Slot{span.at, Source::kMainThread},
            span.start, span.end);
    }
    for (const WaveletEvent& event : outcome.trace.wavelets) {
      add_wavelet(event);
    }
    for (const auto& [slot, use] : uses_) {
      waveform_.listing.push_back(use.signal);
    }
  }

 private:
  static constexpr Coord kHost{-1, -1};

  enum class Source : std::uint8_t { kCommand, kChannel, kTask, kMainThread, kMicrothread, kPort };

  struct Slot {
    Coord at;
    Source source{};
    unsigned index = 0;
    // A channel's direction, or the place among the wavelets that a wide link carries at once.
    unsigned part = 0;

    bool operator<(const Slot& other) const {
      return std::tie(at.y, at.x, source, index, part) <
             std::tie(other.at.y, other.at.x, other.source, other.index, other.part);
    }
  };

  struct Use {
    std::uint32_t signal = 0;
    Cycles until;
  };

  static Waveform::Signal signal_of(const Slot& slot) {
    using Shape = Waveform::Shape;
    const auto& [at, source, index, part] = slot;
    const std::string scope = at == kHost ? "host" : fmt::format("pe_{}_{}", at.x, at.y);
    switch (source) {
      case Source::kCommand:
        return {scope, std::string(name_of(static_cast<CommandKind>(index))), Shape::kFlag};
      case Source::kChannel:
        return {scope, fmt::format("channel{}_{}", index, name_of(static_cast<CommandKind>(part))),
                Shape::kFlag};
      case Source::kTask:
        return {scope, "task", Shape::kTask};
      case Source::kMainThread:
        return {scope, "main_transfer", Shape::kFlag};
      case Source::kMicrothread:
        return {scope, fmt::format("microthread{}", index), Shape::kFlag};
      case Source::kPort:
        break;
    }
    const std::string port = lower_case(name_of(static_cast<Port>(index)));
    return {scope, part == 0 ? port : fmt::format("{}{}", port, part + 1), Shape::kLink};
  }

  void add_wavelet(const WaveletEvent& event) {
    const auto is_taken = [&](const Slot& slot) {
      const auto use = uses_.find(slot);
      return use != uses_.end() && use->second.until > event.cycle;
    };
    Slot slot{event.at, Source::kPort, number(event.port)};
    while (is_taken(slot)) {
      ++slot.part;
    }
    pulse(slot, event.cycle, event.cycle + 1_cycles,
          {event.word, static_cast<std::uint8_t>(event.color), event.control});
  }

  void pulse(const Slot& slot, Cycles start, Cycles end,
             Waveform::Payload payload = {0, 0, false}) {
    start = std::max(start, run_.window.from);
    end = std::min(end, run_.end());
    if (start >= end) {
      return;
    }
    const auto [entry, fresh] = uses_.try_emplace(slot);
    Use& use = entry->second;
    if (fresh) {
      use.signal = static_cast<std::uint32_t>(waveform_.signals.size());
      waveform_.signals.push_back(signal_of(slot));
    }
    use.until = end;
    waveform_.edges.push_back({start, use.signal, true, payload});
    waveform_.edges.push_back({end, use.signal, false, payload});
  }

  Waveform& waveform_;
  const TracedRun& run_;
  std::map<Slot, Use> uses_;
};

}  // namespace

Waveform::Waveform(const TracedRun& run) {
  WaveformBuilder(*this, run).build();
  std::ranges::sort(edges, {}, [](const Edge& edge) {
    return std::tuple{edge.cycle.count(), edge.signal, edge.rising};
  });
}

}  // namespace wafersim

#include "kernels/custom/binary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace wafersim::custom {
namespace {

// By PE: the longest copy to or from its memory.
std::vector<std::int32_t> host_array_words(const Workload& workload, const PeConfig& pe) {
  std::vector<std::int32_t> words(static_cast<std::size_t>(workload.size.area()));
  for_each_host_step(workload.host, [&](const HostStep& step) {
    if (!step.is_copy() || step.streaming) {
      return;
    }
    if (const std::int64_t most = pe.memory.count() / kWordBytes; step.words > most) {
      throw step.place.error(
          fmt::format("copies {} words, but a PE has room for {}; copy less, stream them, or raise "
                      "pe.memory",
                      step.words, most));
    }
    step.at.for_each([&](Coord at) {
      std::int32_t& longest = words[workload.size.index(at)];
      longest = std::max(longest, step.words);
    });
  });
  return words;
}

std::int64_t count_launches(const std::vector<HostStep>& script) {
  std::int64_t launches = 0;
  for_each_host_step(script, [&](const HostStep& step) {
    launches += step.kind == HostStep::Kind::kLaunch ? step.runs : 0;
  });
  return launches;
}

}  // namespace

void Binary::lay_out(Program& program) {
  constexpr int kEvenWord = 2 * kWordBytes;
  for (const std::int32_t words : plan.buffer_words) {
    buffers.push_back(program.allocate<Word>("buffer", words, kEvenWord));
  }
  if (plan.source_words != 0) {
    vector = program.allocate<Word>("vector", plan.source_words + 1, kEvenWord);
  }
  if (plan.sends && vector.size() > 0) {
    std::ranges::generate(program.initial(vector).subspan(1),
                          [count = 0]() mutable { return to_word(static_cast<float>(count++)); });
  }
  if (host_words != 0) {
    host_array = program.allocate<Word>(kHostArray, host_words);
    program.export_array(kHostArray, host_array);
  }
  for (const std::size_t end : plan.first_inputs) {
    program.bind_input_queue(*plan.queues[end], *colors[end]);
  }
}

Binaries::Binaries(const Workload& workload, const Wiring& wiring, const Config& config) {
  const std::vector<std::int32_t> host_words = host_array_words(workload, config.pe);
  Circumstances circumstances{.launched_again = count_launches(workload.host) > 1};
  std::vector<bool>& connected = circumstances.connected;
  std::vector<std::optional<Color>> colors;
  using Kind = std::tuple<const RegionProgram*, std::int32_t, std::vector<bool>, decltype(colors)>;
  std::map<Kind, std::uint32_t, std::less<>> known;

  of_pe.reserve(host_words.size());
  for (std::size_t pe = 0; pe < host_words.size(); ++pe) {
    const RegionProgram* source = wiring.program(pe);
    connected.clear();
    colors.clear();
    for (std::size_t end = 0; source != nullptr && end < source->ends.size(); ++end) {
      const std::optional<Color> color = wiring.color(pe, end);
      connected.push_back(color.has_value());
      colors.push_back(source->ends[end].receives ? color : std::nullopt);
    }
    const auto kind = std::tie(source, host_words[pe], connected, colors);
    auto found = known.find(kind);
    if (found == known.end()) {
      found = known.emplace(kind, static_cast<std::uint32_t>(all.size())).first;
      circumstances.host_words = host_words[pe];
      circumstances.at = workload.size.coord(pe);
      all.push_back({.source = source,
                     .plan = source != nullptr ? make_plan(*source, circumstances, config) : Plan{},
                     .host_words = host_words[pe],
                     .colors = colors});
    }
    ++all[found->second].pes;
    of_pe.push_back(found->second);
  }
}

}  // namespace wafersim::custom

#include "models/io/pacing.hpp"

#include <algorithm>
#include <cmath>

namespace wafersim {
namespace {

double cycles_per_word(BitRate rate, Hertz clock) {
  constexpr double kBitsPerWord = 32;
  return kBitsPerWord * clock.value / rate.per_second;
}

Ticks scaled(Ticks period, std::int64_t times, std::int64_t over) {
  return Ticks{ceil_div(period.count() * times, over)};
}

// The first one wins a tie.
Pace slowest(std::initializer_list<Pace> paces) {
  return std::ranges::max(paces, {}, &Pace::period);
}

}  // namespace

Ticks word_period(BitRate rate, Hertz clock) {
  return Ticks{
      std::max<std::int64_t>(1, std::llround(cycles_per_word(rate, clock) * kTicksPerCycle))};
}

Pace row_pace(const Config& config, const Command& copy) {
  const bool inbound = copy.kind == CommandKind::kH2d;
  const RowRates& rates = inbound ? config.memcpy.h2d : config.memcpy.d2h;
  const Hertz clock = config.fabric.clock;
  const Pace same_pe = slowest(
      {{to_ticks(1_cycles), "fabric.clock"},
       {word_period(rates.pe_rate, clock), inbound ? "memcpy.h2d.pe_rate" : "memcpy.d2h.pe_rate"}});
  if (copy.stream_columns() == 1) {
    return same_pe;
  }
  const Pace turning = slowest({same_pe,
                                {word_period(rates.row_rate, clock),
                                 inbound ? "memcpy.h2d.row_rate" : "memcpy.d2h.row_rate"}});
  const std::int64_t words_per_turn = copy.order == Order::kRowMajor ? copy.length : 1;
  const Ticks for_turning = scaled(turning.period - same_pe.period, 1, words_per_turn);
  return {same_pe.period + for_turning, for_turning > same_pe.period ? turning.key : same_pe.key};
}

std::vector<ChannelShare> share_out(const Config& config, std::span<const Axis> bands,
                                    const Command& command) {
  const MemcpyConfig& io = config.memcpy;
  const bool shared = command.broadcast == Broadcast::kAlongColumns;
  const auto port_of = [&](std::size_t channel) {
    return channel / static_cast<std::size_t>(io.channels_per_port);
  };
  const auto streams = [&](const ChannelShare& share) {
    return shared ? std::min(share.rows, 1) : share.rows;
  };

  std::vector<ChannelShare> shares(bands.size());
  std::vector<int> port_streams(bands.size());
  int link_streams = 0;
  for (std::size_t i = 0; i < bands.size(); ++i) {
    shares[i].rows = command.rows.before(bands[i].last() + 1) - command.rows.before(bands[i].first);
    port_streams[port_of(i)] += streams(shares[i]);
    link_streams += streams(shares[i]);
  }
  if (command.kind == CommandKind::kLaunch) {
    return shares;
  }

  const double efficiency = command.kind == CommandKind::kD2h ? io.d2h_efficiency : 1;
  const auto period_at = [&](BitRate rate) {
    return word_period({rate.per_second * efficiency}, config.fabric.clock);
  };
  const Pace row = row_pace(config, command);
  for (std::size_t i = 0; i < bands.size(); ++i) {
    if (const int own = streams(shares[i]); own > 0) {
      shares[i].words = own * command.words_per_row();
      shares[i].pace = slowest(
          {{period_at(io.channel_rate), "memcpy.channel_rate"},
           {scaled(period_at(io.port_rate), port_streams[port_of(i)], own), "memcpy.port_rate"},
           {scaled(period_at(config.host.link_rate), link_streams, own), "host.link_rate"},
           {scaled(row.period, 1, command.order == Order::kColMajor ? own : 1), row.key}});
    }
  }
  return shares;
}

Cycles staging_time(const Config& config, const Command& copy) {
  if (copy.order == Order::kRowMajor || !config.host.staging_rate) {
    return {};
  }
  return Cycles{std::llround(static_cast<double>(copy.host_words()) *
                             cycles_per_word(*config.host.staging_rate, config.fabric.clock))};
}

}  // namespace wafersim

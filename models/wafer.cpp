#include "models/wafer.hpp"

#include <fmt/compile.h>
#include <sysc/kernel/sc_simcontext.h>

#include <algorithm>
#include <bit>

#include "base/errors.hpp"
#include "models/engine/tiling.hpp"

namespace wafersim {
namespace {

// Bands of adjacent rows, as equal as possible.
std::vector<Axis> bands_of(int rows, int channels) {
  const int used = std::min(rows, channels);
  std::vector<Axis> bands;
  for (int first = 0; first < rows; first += bands.back().count) {
    const bool taller = std::ssize(bands) < rows % used;
    bands.push_back({.first = first, .count = (rows / used) + (taller ? 1 : 0)});
  }
  return bands;
}

// Names that sort in the order of construction keep SystemC's name table in cache.
std::array<char, 32> tile_name(std::string_view kind, Coord at) {
  std::array<char, 32> name{};
  fmt::format_to(name.data(), FMT_COMPILE("{}{:04}_{:04}"), kind, at.y, at.x);
  return name;
}

}  // namespace

Wafer::Wafer(const sc_core::sc_module_name& name, const Config& config, const Placement& placement,
             const Observation& observation, bool with_pes)
    : sc_module(name),
      placement_(placement),
      engine_(config, placement.core, observation),
      first_row_(engine_.ids.row(0)),
      clock_(config.fabric.clock, engine_.wheel),
      bands_(bands_of(placement.core.height, config.memcpy.channels)),
      host_link_("host_link", engine_.config, clock_, bands_,
                 engine_.instruments ? &engine_.instruments->statistics.transfers : nullptr) {
  build_tiles(with_pes);
  build_channels();
  SC_METHOD(turn_wheel);
  sensitive << clock_.alarm();
  dont_initialize();
  SC_METHOD(halt);
  sensitive << halt_;
  dont_initialize();
}

void Wafer::build_tiles(bool with_pes) {
  Arena& arena = engine_.arena;
  const auto height = static_cast<std::size_t>(size().height);
  rows_ = {arena.reserve<MemcpyRow>(height), height};
  routers_ = {arena.reserve<Router>(engine_.ids.tiles()), engine_.ids.tiles()};
  for (int y = 0; y < size().height; ++y) {
    std::construct_at(&row(y), fmt::format("row{}", y).c_str(), engine_, clock_,
                      host_link_.completions(), placement_, y);
  }
  for_each_coord(size(), [&](Coord at) {
    std::construct_at(&router(at), tile_name("rt", at).data(), engine_, at, row(at.y));
  });
  if (!with_pes) {
    return;
  }
  pes_ = {arena.reserve<Pe>(engine_.ids.tiles()), engine_.ids.tiles()};
  for_each_coord(size(), [&](Coord at) {
    std::construct_at(&pe(at), tile_name("pe", at).data(), engine_, at, router(at), row(at.y));
  });
}

void Wafer::build_channels() {
  for (const Axis& band : bands_) {
    const auto number = static_cast<int>(channels_.size());
    IoChannel& channel = channels_.emplace_back(fmt::format("channel{}", number).c_str(),
                                                engine_.config, clock_, number, band);
    channel.link(host_link_);
    for (int y = band.first; y <= band.last(); ++y) {
      channel.rows(row(y));
    }
  }
}

std::size_t Wafer::index(Coord at) const {
  if (!size().contains(at)) {
    engine_.fault(at, fmt::format("it lies outside the {} x {} program rectangle", size().width,
                                  size().height));
  }
  return size().index(at);
}

void Wafer::set_color_config(Coord at, Color color, const ColorConfig& config) {
  engine_.check_routable(at, color);
  router(at).configure(color, config);
}

void Wafer::add_stream(CommandKind direction, Color color) {
  if (const auto objection = objection_to(color, config().fabric)) {
    throw Fault(fmt::format("{} stream: {}", name_of(direction), *objection));
  }
  Bits& streams = direction == CommandKind::kH2d ? engine_.input_streams : engine_.output_streams;
  streams |= bit(number(color));
  if (std::popcount(streams) > Outlets::kMostStreams ||
      (engine_.input_streams & engine_.output_streams) != 0) {
    throw Fault(fmt::format("{} stream on color {}: each direction can have {} colors of its own",
                            name_of(direction), number(color), Outlets::kMostStreams));
  }
}

void Wafer::start(Cycles limit) {
  for (const Pe& each : pes_) {
    if (each.core().program == nullptr) {
      each.fault("it has no program");
    }
  }
  limit_ = std::min(limit, clock_.last_cycle());
  engine_.running = true;
  clock_.set_alarm();
}

void Wafer::run(Cycles limit, std::function<void(Cycles)> on_progress) {
  on_progress_ = std::move(on_progress);
  start(limit);
  // What the host does at the very start of the last cycle still counts.
  sc_core::sc_start(clock_.start_of(limit_) + sc_core::sc_get_time_resolution(),
                    sc_core::SC_EXIT_ON_STARVATION);
}

void Wafer::halt() { sc_core::sc_pause(); }  // NOLINT(*-to-static): SystemC needs a member.

void Wafer::turn_wheel() {
  constexpr std::int64_t kStepsPerReport = 1 << 14;
  clock_.open_horizon(limit_);
  for (Cycles due = engine_.wheel.next_due(); due < std::min(clock_.horizon(), limit_);
       due = engine_.wheel.next_due()) {
    advance(due, std::min(clock_.horizon(), limit_));
    if (steps_ >= next_report_ && on_progress_) {
      next_report_ = steps_ + kStepsPerReport;
      on_progress_(due);
    }
  }
  if (fault_) {
    halt_.notify(clock_.start_of(limit_) - sc_core::sc_time_stamp());
  }
  clock_.set_alarm();
}

// Where the window that starts at `first` ends; it has no cycles if blocks would not pay.
Cycles Wafer::window_end(Cycles first, Cycles horizon) {
  // Fewer steps than this fit the cache anyway, and sparser ones are quicker to find one by one.
  constexpr std::int64_t kFewestSteps = 300;
  constexpr std::int64_t kSparsest = 100;
  const bool busy = steps_per_cycle_ >= std::max(kFewestSteps, size().area() / kSparsest);
  const bool local = !engine_.merges && engine_.input_streams == 0 && engine_.output_streams == 0;
  if (!(busy || always_blocks_) || !local) {
    return first;
  }
  // Neither a row nor the host reacts sooner to what a PE does.
  const Cycles length = std::min(kLongestWindow, engine_.answer_latency());
  return engine_.wheel.first_due(first, std::min(first + length, horizon), engine_.ids.row(0));
}

[[gnu::always_inline]] inline void Wafer::step(ActorId actor) {
  ++steps_;
  if (fault_ && faulted_.contains(actor)) [[unlikely]] {
    return;
  }
  try {
    const std::size_t tile = number(actor) / 2;
    if (actor >= first_row_) {
      rows_[number(actor) - number(first_row_)].step();
    } else if (number(actor) % 2 == 1) {
      routers_[tile].step();
    } else if (devices_ != nullptr) {
      devices_->step(tile);
    } else {
      pes_[tile].step();
    }
  } catch (...) {
    note_fault(actor);
  }
}

void Wafer::advance(Cycles due, Cycles horizon) {
  const auto step_actor = [this](ActorId actor) { step(actor); };
  const std::int64_t before = steps_;
  if (const Cycles end = window_end(due, horizon); end > due + 1_cycles) {
    run_in_blocks(engine_.wheel, engine_.ids, due, end, step_actor);
    steps_per_cycle_ = (steps_ - before) / (end - due).count();
  } else {
    engine_.wheel.run(due, step_actor);
    steps_per_cycle_ = steps_ - before;
  }
}

// Other tiles may be up to a window ahead, so the run always goes on for that long.
void Wafer::note_fault(ActorId actor) {
  const Cycles now = engine_.wheel.now();
  if (const std::size_t tile = number(actor) / 2;
      number(actor) % 2 == 1 && tile < routers_.size()) {
    routers_[tile].settle(now);
  }
  faulted_.insert(actor);
  if (!fault_ || std::pair{now, actor} < first_fault_) {
    fault_ = std::current_exception();
    first_fault_ = {now, actor};
    limit_ = std::min(limit_, now + kLongestWindow);
  }
}

void Wafer::end_leases(Cycles now) {
  if (devices_ != nullptr) {
    devices_->settle(now);
  }
  for (Pe& each : pes_) {
    each.settle(now);
  }
  for (Router& each : routers_) {
    if (each.has_leases()) {
      each.settle(now);
      engine_.wheel.wake(engine_.ids.router(each.at()), now);
    }
  }
}

void Wafer::settle(Cycles end) {
  end_leases(end);
  for (MemcpyRow& each : rows_) {
    each.settle(end);
  }
  if (engine_.instruments) {
    Statistics& statistics = engine_.instruments->statistics;
    statistics.channels = static_cast<int>(channels_.size());
    std::ranges::sort(statistics.transfers, {}, [](const ChannelTransfer& transfer) {
      return std::pair{transfer.command, transfer.channel};
    });
    for (Pe& each : pes_) {
      each.report(statistics, end);
    }
    statistics.pes.resize(routers_.size(), {.busy = {}, .waiting = {}, .blocked = {}, .idle = end});
    for (Router& each : routers_) {
      each.report(statistics, end);
    }
    engine_.instruments->sort_trace();
  }
}

void Wafer::coast(Cycles end) {
  for (Cycles due = engine_.wheel.next_due(); due < end; due = engine_.wheel.next_due()) {
    advance(due, end);
  }
  end_leases(end);
}

// Something due on the wheel proves nothing, since a lease that ended early leaves its wake-up
// there.
bool Wafer::is_stuck(Cycles now) {
  end_leases(now);
  clock_.cancel_alarm();
  const FabricConfig& fabric = config().fabric;
  const Cycles longest_pause = fabric.hop_latency + fabric.die_edge.latency + fabric.ramp_latency +
                               fabric.credit_delay + 1_cycles;
  return !sc_core::sc_pending_activity() && engine_.last_activity() + longest_pause < now;
}

}  // namespace wafersim

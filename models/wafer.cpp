// Building the wafer, and its layout.
#include "models/wafer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <bit>

#include "base/errors.hpp"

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

// Names that sort in the order of construction keep SystemC's name table in cache. A PE's name goes
// beside its router's, which is a shorter way down that tree than the one to its end.
std::array<char, 32> tile_name(std::string_view kind, Coord at) {
  std::array<char, 32> name{};
  fmt::format_to(name.data(), FMT_COMPILE("{:04}_{:04}{}"), at.y, at.x, kind);
  return name;
}

}  // namespace

Wafer::Wafer(const sc_core::sc_module_name& name, const Config& config, const Placement& placement,
             const Observation& observation, bool with_pes)
    : sc_module(name),
      placement_(placement),
      engine_(config, placement.core, observation, with_pes),
      first_rare_(engine_.ids.row(0)),
      clock_(config.fabric.clock, engine_.wheel),
      bands_(bands_of(placement.core.height, config.memcpy.channels)),
      host_link_("host_link", engine_.config, clock_, bands_,
                 engine_.instruments ? &engine_.instruments->statistics.transfers : nullptr) {
  build_tiles();
  build_channels();
  SC_METHOD(turn_wheel);
  sensitive << clock_.alarm();
  dont_initialize();
  SC_METHOD(halt);
  sensitive << halt_;
  dont_initialize();
}

void Wafer::build_tiles() {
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
  if (!has_pes()) {
    return;
  }
  pes_ = {arena.reserve<Pe>(engine_.ids.tiles()), engine_.ids.tiles()};
  for_each_coord(size(), [&](Coord at) {
    std::construct_at(&pe(at), tile_name("pe", at).data(), engine_, at, router(at), row(at.y));
  });
  // Statistics and traces follow each wavelet through each router.
  if (engine_.shortcuts && !engine_.instruments) {
    engine_.pipes = &pipes_.emplace(engine_, pes_);
  }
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

}  // namespace wafersim

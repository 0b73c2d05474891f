#include "study/report/heat_maps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "study/report/tile_bins.hpp"
#include "study/statistics/statistics_files.hpp"

namespace wafersim {
namespace {

// Beyond this many tiles on a side, single links are too small to draw.
constexpr int kMostTilesWithArrows = 40;

// Makes the JSON that heatmap.js draws. Its texts are all fixed, so need no escaping.
class HeatMaps {
 public:
  HeatMaps(const RunResult& result, const MemcpyConfig& memcpy)
      : result_(result),
        bins_(result.placement, memcpy),
        arrows_(std::max(result.placement.dims.width, result.placement.core.height) <=
                kMostTilesWithArrows) {}

  // Each port's amount, summed over colors: for every port, or the largest in each cell.
  [[nodiscard]] std::string link_layer(
      std::string_view title, const std::function<std::int64_t(const LinkUse&)>& amount) const {
    const Size tiles{result_.placement.dims.width, result_.placement.core.height};
    const int west = result_.placement.west_links();
    std::vector<std::array<std::int64_t, kRoutePorts.size()>> ports(
        static_cast<std::size_t>(tiles.area()));
    for (const LinkUse& link : result_.statistics.links) {
      ports[tiles.index({link.at.x + west, link.at.y})][number(link.port)] += amount(link);
    }
    std::vector<std::int64_t> values(arrows_ ? 0 : cell_count());
    for_each_coord(tiles, [&](Coord at) {
      const auto& amounts = ports[tiles.index(at)];
      if (arrows_) {
        values.insert(values.end(), amounts.begin(), amounts.end());
      } else {
        std::int64_t& most = values[bins_.cell_of({at.x - west, at.y})];
        most = std::max(most, std::ranges::max(amounts));
      }
    });
    return fmt::format(R"({{"title":"{}","values":[{}]}})", title, fmt::join(values, ","));
  }

  // The mean share of the run that the PEs of each cell spent in one state.
  [[nodiscard]] std::string pe_layer(std::string_view name, Cycles PeCycles::* state) const {
    std::vector<double> shares(cell_count());
    std::vector<int> counts(cell_count());
    const Size core = result_.placement.core;
    for_each_coord(core, [&](Coord at) {
      const std::size_t cell = bins_.cell_of(at);
      shares[cell] += percent_of(result_.statistics.pes[core.index(at)].*state, result_.cycles);
      ++counts[cell];
    });
    std::ranges::transform(shares, counts, shares.begin(),
                           [](double sum, int count) { return sum / std::max(count, 1); });
    return fmt::format(R"json({{"title":"{} (% of the run)","values":[{:.4g}]}})json", name,
                       fmt::join(shares, ","));
  }

  [[nodiscard]] std::string figure(std::string_view subject,
                                   const std::vector<std::string>& layers) const {
    std::vector<std::string> zones;
    zones.reserve(bins_.zones().size());
    for (const auto& [name, first, count] : bins_.zones()) {
      zones.push_back(fmt::format(R"({{"name":"{}","first":{},"count":{}}})", name, first, count));
    }
    return fmt::format(
        R"({{"subject":"{}","arrows":{},"rows":{},"bin":[{},{}],"zones":[{}],"layers":[{}]}})",
        subject, arrows_ && subject != "pes", result_.placement.core.height, bins_.bin().width,
        bins_.bin().height, fmt::join(zones, ","), fmt::join(layers, ","));
  }

 private:
  [[nodiscard]] std::size_t cell_count() const {
    return static_cast<std::size_t>(bins_.cells().area());
  }

  const RunResult& result_;
  TileBins bins_;
  bool arrows_;
};

std::int64_t hops_of(const LinkUse& link) { return is_link(link.port) ? link.wavelets : 0; }
std::int64_t program_hops_of(const LinkUse& link) {
  return is_host_color(link.color) ? 0 : hops_of(link);
}
std::int64_t stalls_of(const LinkUse& link) { return link.stalls.count(); }

}  // namespace

void add_heat_maps(ReportPage& page, const RunResult& result, const MemcpyConfig& memcpy) {
  const Statistics& statistics = result.statistics;
  if (statistics.pes.empty()) {
    return;
  }
  const HeatMaps maps(result, memcpy);
  const auto any_link_has = [&](auto amount) {
    return std::ranges::any_of(statistics.links,
                               [&](const auto& link) { return amount(link) > 0; });
  };

  page.heading("Links");
  std::vector<std::string> traffic{maps.link_layer("wavelets", hops_of)};
  if (any_link_has(program_hops_of)) {
    traffic.push_back(maps.link_layer("wavelets of the program", program_hops_of));
  }
  page.figure("heatmap", maps.figure("links", traffic));

  page.heading("Stalls");
  if (any_link_has(stalls_of)) {
    page.figure("heatmap", maps.figure("stalls", {maps.link_layer("stalls (cycles)", stalls_of)}));
  } else {
    page.paragraph("No wavelet of the program waited in a router.");
  }

  page.heading("PEs");
  page.figure("heatmap", maps.figure("pes", {maps.pe_layer("busy", &PeCycles::busy),
                                             maps.pe_layer("waiting", &PeCycles::waiting),
                                             maps.pe_layer("blocked", &PeCycles::blocked),
                                             maps.pe_layer("idle", &PeCycles::idle)}));
}

}  // namespace wafersim

// Open-loop synthetic traffic on the bare fabric, for load-latency curves.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "host/runtime.hpp"
#include "kernels/kernel.hpp"
#include "kernels/rectangle.hpp"
#include "kernels/traffic/terminals.hpp"

namespace wafersim::traffic {
namespace {

enum class Pattern : std::uint8_t { kShift, kTranspose, kHalo, kPermutation };

class Traffic final : public Kernel {
 public:
  void declare(Keys& keys) override {
    declare_rectangle(keys, size_);
    keys.choice("pattern", pattern_,
                {{"shift", Pattern::kShift},
                 {"transpose", Pattern::kTranspose},
                 {"halo", Pattern::kHalo},
                 {"permutation", Pattern::kPermutation}},
                "where (x, y) sends: to (x+1, y+1) modulo the size, to (y, x), to its neighbors in "
                "turn, or to a seeded partner");
    keys.add("message_words", load_.message_words, "words in each message").range(1, 1'000'000);
    keys.add("load", load_.rate, "words offered per PE per cycle").range(1e-6, 16.0);
    keys.add("cycles", load_.window, "how long messages go on arising").range(1, 10'000'000);
  }

  [[nodiscard]] bool needs_pes() const override { return false; }

  Size prepare(const Config& config) override {
    if (pattern_ == Pattern::kTranspose && size_.width != size_.height) {
      throw InputError(
          "kernel.pattern",
          fmt::format("is transpose, which needs a square, but the rectangle is {} x {}",
                      size_.width, size_.height));
    }
    refuse_hopeless_pattern();
    seed_ = static_cast<std::uint64_t>(config.seed);
    return size_;
  }

  void layout(Wafer& wafer) override {
    const Terrain& terrain = wafer.engine().terrain;
    Routing routing(size_, terrain, wafer.config().fabric);
    std::vector<FlowEnds> flows;
    flows.reserve(static_cast<std::size_t>(size_.area() * flows_per_tile()));
    try {
      for_each_pair([&](Coord from, Coord to) {
        if (size_.contains(to) && !terrain.tile_is_dead(from) && !terrain.tile_is_dead(to)) {
          flows.push_back(
              {from, to,
               routing.add({.name = "traffic", .source = from, .destinations = {&to, 1}})});
        }
      });
      routing.assign_colors();
    } catch (const RoutingError& error) {
      throw InputError("kernel.pattern", fmt::format("cannot be routed: {}", error.what()));
    }
    routing.configure(wafer);
    wafer.attach(terminals_.emplace(wafer, load_, routing, flows));
  }

  void drive(Runtime& runtime, Metrics& metrics) override {
    constexpr Cycles kLookAgain{32};
    const Tally& tally = terminals_->tally();
    runtime.load();
    runtime.run();
    runtime.let_wafer_run(load_.window);
    while (tally.sources_at_work > 0 || tally.messages_under_way > 0 ||
           tally.last_arrival >= runtime.now()) {
      runtime.let_wafer_run(kLookAgain);
    }
    runtime.stop();
    if (tally.wrong_words != 0 || !terminals_->digests_agree()) {
      throw Fault(fmt::format("messages were lost or reordered, and {} words are wrong",
                              tally.wrong_words));
    }
    report(tally, metrics);
  }

  [[nodiscard]] Demand demand() const override {
    const Bytes flow{sizeof(Sink) + sizeof(Outflow) + sizeof(FlowEnds)};
    const std::int64_t flows = size_.area() * flows_per_tile();
    // Statistics keep words from gliding, so shorter messages go in trains.
    const bool always_trains = load_.message_words >= Load::kShortestBesideGliding;
    const Bytes trains = send_bytes(load_.message_words) * messages_under_way();
    return {.data = (flow * flows) + (always_trains ? trains : Bytes{}),
            .for_statistics = always_trains ? Bytes{} : trains,
            .lanes = std::llround(total_hops()),
            .queues = flows,
            .ramp_device = Bytes{sizeof(Source)}};
  }

 private:
  [[nodiscard]] std::int64_t flows_per_tile() const {
    return pattern_ == Pattern::kHalo ? std::ssize(kLinkPorts) : 1;
  }

  // The routers on all routes, without detours. For a permutation it is the mean over all seeds.
  [[nodiscard]] double total_hops() const {
    const auto mean_distance = [&](double side) {
      return pattern_ == Pattern::kShift ? 2 * (side - 1) / side : ((side * side) - 1) / (3 * side);
    };
    const double links =
        pattern_ == Pattern::kHalo ? 1 : mean_distance(size_.width) + mean_distance(size_.height);
    return static_cast<double>(size_.area() * flows_per_tile()) * (links + 1);
  }

  // At once. Where routes share links, a message lasts longer by about the routes at a router.
  [[nodiscard]] std::int64_t messages_under_way() const {
    const auto sources = static_cast<double>(size_.area());
    const bool shares = pattern_ == Pattern::kTranspose || pattern_ == Pattern::kPermutation;
    const double lasts = std::min(shares ? total_hops() / sources : 1,
                                  static_cast<double>(load_.window.count()) / load_.message_words);
    return std::llround(sources * std::min(1.0, load_.rate * lasts));
  }

  // Routing would give a closer count of colors, but takes seconds on a large mesh.
  void refuse_hopeless_pattern() const {
    constexpr double kQuickToRoute = 4e6;
    const auto mean_load = static_cast<unsigned>(total_hops() / static_cast<double>(size_.area()));
    if (mean_load > kMostColors && total_hops() > kQuickToRoute) {
      throw InputError(
          "kernel.pattern",
          fmt::format("cannot be routed on {} x {} PEs: at least {} colors are needed, "
                      "but fabric.colors goes up to {} (use a smaller rectangle)",
                      size_.width, size_.height, mean_load, kMostColors));
    }
  }

  // In the order of the senders.
  template <class Visit>
  void for_each_pair(Visit visit) const {
    const std::vector<Coord> partners =
        pattern_ == Pattern::kPermutation ? shuffled_tiles() : std::vector<Coord>{};
    for_each_coord(size_, [&](Coord at) {
      switch (pattern_) {
        case Pattern::kShift:
          visit(at, {(at.x + 1) % size_.width, (at.y + 1) % size_.height});
          break;
        case Pattern::kTranspose:
          visit(at, {at.y, at.x});
          break;
        case Pattern::kHalo:
          for (const Port port : kLinkPorts) {
            visit(at, neighbor(at, port));
          }
          break;
        case Pattern::kPermutation:
          visit(at, partners[size_.index(at)]);
      }
    });
  }

  [[nodiscard]] std::vector<Coord> shuffled_tiles() const {
    std::vector<Coord> tiles;
    Random random(seed_);
    for_each_coord(size_, [&](Coord at) {
      tiles.push_back(at);
      std::swap(tiles.back(), tiles[random.below(tiles.size())]);
    });
    return tiles;
  }

  void report(const Tally& tally, Metrics& metrics) const {
    const std::int64_t messages = std::reduce(tally.messages.begin(), tally.messages.end());
    double total = 0;
    std::int64_t p99 = 0;
    std::int64_t faster = 0;
    for (std::int64_t latency = 0; faster < messages; ++latency) {
      const std::int64_t count = tally.messages[static_cast<std::size_t>(latency)];
      p99 = 100 * faster < 99 * messages ? latency : p99;
      total += static_cast<double>(latency * count);
      faster += count;
    }
    metrics.push_back({"throughput", static_cast<double>(tally.accepted) /
                                         static_cast<double>(size_.area() * load_.window.count())});
    metrics.push_back({"latency_mean", messages > 0 ? total / static_cast<double>(messages) : 0.0});
    metrics.push_back({"latency_p99", p99});
    metrics.push_back({"saturated", 100 * tally.accepted < 95 * tally.offered});
  }

  Size size_{8, 8};
  Pattern pattern_ = Pattern::kShift;
  Load load_;
  std::uint64_t seed_ = 0;
  std::optional<Terminals> terminals_;
};

const RegisterKernel<Traffic> traffic_kernel{
    "traffic", "Synthetic messages on the bare fabric, with their throughput and latency"};

}  // namespace
}  // namespace wafersim::traffic

#include "kernels/routing/routing.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <map>
#include <set>

#include "base/random.hpp"
#include "tests/refusal.hpp"
#include "tests/rig.hpp"

namespace wafersim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Config machine_with(DefectsConfig defects) {
  Config config;
  config.fabric.colors = 24;
  config.fabric.defects = std::move(defects);
  return config;
}

struct Mesh {
  explicit Mesh(Size mesh_size, DefectsConfig defects = {}, Bits reserved = 0)
      : size(mesh_size),
        config(machine_with(std::move(defects))),
        terrain(config, size),
        routing(size, terrain, config.fabric, reserved) {}

  ConnectionId connect(Coord from, const std::vector<Coord>& to, std::string_view name = "f") {
    return routing.add({.name = name, .source = from, .destinations = to});
  }
  // Connects every tile to the one at each of these offsets.
  void shift(const std::vector<Coord>& steps) {
    for_each_coord(size, [&](Coord at) {
      for (const Coord step : steps) {
        if (const Coord to{at.x + step.x, at.y + step.y}; size.contains(to)) {
          connect(at, {to});
        }
      }
    });
  }
  int colors() {
    routing.assign_colors();
    return std::popcount(routing.colors_used());
  }
  // Follows the routes as a wavelet would.
  [[nodiscard]] std::vector<Coord> deliveries(ConnectionId id, Coord source) const {
    std::map<std::size_t, Route> routes;
    for (const Hop& hop : routing.hops(id)) {
      routes[hop.router] = hop.route;
    }
    std::vector<Coord> reached;
    for (std::vector<std::pair<Coord, Port>> front{{source, Port::kRamp}}; !front.empty();) {
      const auto [at, from] = front.back();
      front.pop_back();
      const Route route = routes.at(size.index(at));
      routes.erase(size.index(at));
      EXPECT_EQ(route.rx, PortSet{from});
      EXPECT_FALSE(route.tx.empty());
      for (const Port port : route.tx) {
        EXPECT_FALSE(terrain.is_dead(at, port));
        if (is_link(port)) {
          front.emplace_back(neighbor(at, port), opposite(port));
        } else {
          reached.push_back(at);
        }
      }
    }
    return reached;
  }

  Size size;
  Config config;
  Terrain terrain;
  Routing routing;
};

TEST(Routing, ARouteRunsAlongTheRowAndThenTheColumn) {
  Mesh mesh({3, 2});
  const auto hops = mesh.routing.hops(mesh.connect({0, 0}, {{2, 1}}));
  ASSERT_EQ(hops.size(), 4U);
  EXPECT_EQ(hops[2].router, 2U);
  EXPECT_EQ(hops[2].route, (Route{{Port::kWest}, {Port::kSouth}}));
}

TEST(Routing, AShiftTakesTwoColorsAndAHaloEight) {
  for (const Size size : {Size{3, 3}, Size{4, 7}, Size{61, 40}}) {
    Mesh shift(size);
    shift.shift({{1, 0}});
    EXPECT_EQ(shift.colors(), 2);
    Mesh halo(size);
    halo.shift({{1, 0}, {0, 1}, {-1, 0}, {0, -1}});
    EXPECT_EQ(halo.colors(), 8);
  }
}

TEST(Routing, ADeadTileInTheRowCostsTwoHops) {
  Mesh mesh({5, 3}, {.tiles = {{2, 1}}, .links = {}});
  EXPECT_EQ(mesh.routing.hops(mesh.connect({0, 1}, {{4, 1}})).size(), 5U + 2U);
}

TEST(Routing, MulticastsReachEachDestinationOnceAndShareNoColorAtARouter) {
  Mesh mesh({24, 24}, {.tiles = {}, .links = {}, .tile_rate = 0.06, .link_rate = 0.06});
  Random random(5);
  const auto live_tile = [&] {
    Coord at;
    do {
      at = mesh.size.coord(random.below(24UL * 24UL));
    } while (mesh.terrain.tile_is_dead(at));
    return at;
  };
  constexpr unsigned kConnections = 30;
  for (unsigned i = 0; i < kConnections; ++i) {
    const Coord source = live_tile();
    const std::vector<Coord> to{live_tile(), live_tile(), source};
    EXPECT_THAT(mesh.deliveries(mesh.connect(source, to), source),
                testing::UnorderedElementsAreArray(to));
  }
  mesh.routing.assign_colors();
  std::set<std::pair<std::uint32_t, Color>> held;
  for (unsigned i = 0; i < kConnections; ++i) {
    for (const Hop& hop : mesh.routing.hops(ConnectionId{i})) {
      EXPECT_TRUE(held.emplace(hop.router, mesh.routing.color(ConnectionId{i})).second);
    }
  }
}

TEST(Routing, HostColorsAndReservedOnesAreNeverGiven) {
  Mesh mesh({2, 1}, {}, bit(3));
  for (int i = 0; i < 20; ++i) {
    mesh.connect({0, 0}, {{1, 0}});
  }
  mesh.routing.assign_colors();
  EXPECT_EQ(mesh.routing.colors_used(), bit(21) - 1 - bit(3));
}

TEST(Routing, RunningOutNamesTheRouterTheFlowsAndTheNeed) {
  for (const int count : {22, 100}) {
    Mesh mesh({3, 3});
    for (int i = 0; i < count / 2; ++i) {
      mesh.connect({0, 1}, {{2, 1}}, "across");
      mesh.connect({1, 0}, {{1, 2}}, "down");
    }
    EXPECT_THAT(refusal_of([&] { mesh.colors(); }),
                AllOf(HasSubstr(std::to_string(count) + " colors are needed, but 21"),
                      HasSubstr("router (1, 1), from across, down")));
  }
}

TEST(Routing, AClashOfFixedColorsNamesBothOwners) {
  Mesh mesh({3, 1});
  const std::vector<Coord> middle{{1, 0}};
  mesh.routing.add({.name = "a", .source = {0, 0}, .destinations = middle, .color = Color{5}});
  mesh.routing.add({.name = "b", .source = {2, 0}, .destinations = middle, .color = Color{5}});
  EXPECT_THAT(refusal_of([&] { mesh.colors(); }),
              HasSubstr("color 5 at router (1, 0): both a from (0, 0) and b from (2, 0)"));
}

TEST(Routing, DefectsThatCannotBeAvoidedAreNamed) {
  const DefectsConfig cut{.tiles = {}, .links = {{{1, 0}, {2, 0}}}};
  EXPECT_THAT(refusal_of([&] { Mesh({3, 1}, cut).connect({0, 0}, {{2, 0}}); }),
              HasSubstr("no way from (0, 0) to (2, 0)"));
  const std::vector path{Port::kEast, Port::kEast};
  EXPECT_THAT(refusal_of([&] {
                Mesh({3, 2}, cut)
                    .routing.add({.name = "f", .source = {}, .destinations = {}, .path = path});
              }),
              HasSubstr("EAST from (1, 0), into the dead link to (2, 0)"));
}

TEST(RoutingOnAWafer, AClashWithTheKernelsOwnRouteNamesTheFlow) {
  Rig rig;
  Wafer& wafer = rig.build({3, 1});
  rig.route_along_row(Color{4}, 2, 1);
  const Coord east{2, 0};
  Routing routing(wafer.size(), wafer.engine().terrain, rig.config.fabric);
  routing.add({.name = "ping", .source = {}, .destinations = {&east, 1}, .color = Color{4}});
  routing.assign_colors();
  EXPECT_THAT(refusal_of<Fault>([&] { routing.configure(wafer); }),
              AllOf(HasSubstr("(1, 0)"), HasSubstr("color 4"), HasSubstr("flow ping from (0, 0)")));
}

}  // namespace
}  // namespace wafersim

#include <fmt/core.h>

#include "kernels/custom/read.hpp"
#include "kernels/rectangle.hpp"
#include "kernels/routing/ports.hpp"
#include "models/fabric/terrain.hpp"

namespace wafersim::custom {
namespace {

constexpr std::string_view kFlowExample = "{from: [0, 0], to: [3, 0]} or {by: [1, 0]}";

void read_shift(const Node& node, const Node& by, Flow& flow) {
  for (const char* other : {"to", "along"}) {
    if (const auto clash = node.find(other)) {
      throw clash->place().error("cannot go with `by`, which sets the destinations; keep one");
    }
  }
  const std::vector<Node> pair = read_pair(by, "[1, 0]");
  flow.shape = Flow::Shape::kShift;
  flow.by = {static_cast<int>(pair[0].integer(-kLongestSide, kLongestSide)),
             static_cast<int>(pair[1].integer(-kLongestSide, kLongestSide))};
  flow.wraps = node.flag("wrap");
}

void read_lines(const Node& node, const Node& along, Flow& flow) {
  flow.shape = along.choice<Flow::Shape>(
      {{"row", Flow::Shape::kAlongRow}, {"column", Flow::Shape::kAlongColumn}});
  const Node from = node.need("from", "{from: {x: 0}, along: row}");
  const bool in_rows = flow.shape == Flow::Shape::kAlongRow;
  if ((in_rows ? flow.from.columns : flow.from.rows).count != 1) {
    throw from.refusal(in_rows ? "each row has one source, so it must be one column, as in {x: 0}"
                               : "each column has one source, so it must be one row, as in {y: 0}");
  }
}

void check_point(const Node& node, const Flow& flow) {
  const Node from = node.need("from", kFlowExample);
  if (!flow.from.is_one_pe()) {
    throw from.refusal(
        "must be one PE, as in [0, 0]; for several sources use `by`, `along`, or a flow for each");
  }
  if (const Node to = node.need("to", kFlowExample); flow.to.size().area() == 0) {
    throw to.refusal("that region holds no PE");
  }
}

// Each entry is a direction to go one hop in, or a PE to go straight to.
std::vector<Port> read_path(const Node& node, const Flow& flow, Size size) {
  std::vector<Port> path;
  Coord at = flow.from.first();
  const auto go = [&](Port port) {
    if (std::ssize(path) > size.area()) {
      throw node.refusal("a path can pass each router only once");
    }
    path.push_back(port);
    at = neighbor(at, port);
  };
  for (const Node& entry : node.items("[south, east, north] or [[0, 1], [3, 1], [3, 0]]")) {
    if (entry.is(Setting::Kind::kScalar)) {
      go(entry.choice<Port>({{"west", Port::kWest},
                             {"east", Port::kEast},
                             {"south", Port::kSouth},
                             {"north", Port::kNorth}}));
      continue;
    }
    const Region corner = read_region(entry, size);
    const Coord to = corner.first();
    if (!flow.from.is_one_pe()) {
      throw entry.refusal("a flow with several sources takes directions, as in [south, east]");
    }
    if (!corner.is_one_pe() || (to.x != at.x && to.y != at.y)) {
      throw entry.refusal(
          fmt::format("must be one PE in the row or column of [{}, {}], where the path has got to",
                      at.x, at.y));
    }
    while (at != to) {
      go(port_toward(at, to));
    }
  }
  return path;
}

Flow read_flow(const Node& node, Size size) {
  if (node.name() == kHostFlow) {
    throw node.place().error("has the name of the built-in host stream; choose another");
  }
  node.allow({"from", "to", "by", "wrap", "along", "path", "color"}, kFlowExample);
  Flow flow{.name = node.name(),
            .place = node.place(),
            .from = read_region(node.find("from"), size),
            .to = read_region(node.find("to"), size)};
  if (const auto by = node.find("by")) {
    read_shift(node, *by, flow);
  } else if (const auto wrap = node.find("wrap")) {
    throw wrap->place().error("goes only with `by`, as in {by: [1, 0], wrap: true}");
  } else if (const auto along = node.find("along")) {
    read_lines(node, *along, flow);
  } else {
    check_point(node, flow);
  }
  if (const auto path = node.find("path")) {
    flow.path = read_path(*path, flow, size);
  }
  if (const auto color = node.find("color")) {
    flow.color = static_cast<Color>(color->integer(0, kMostColors - 1));
  }
  return flow;
}

}  // namespace

std::vector<Flow> read_flows(const Node& section, Size size) {
  std::vector<Flow> flows;
  for (const Node& node : section.entries("{next: {by: [1, 0]}}")) {
    flows.push_back(read_flow(node, size));
  }
  return flows;
}

}  // namespace wafersim::custom

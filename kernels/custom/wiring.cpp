#include "kernels/custom/wiring.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/wafer.hpp"

namespace wafersim::custom {
namespace {

constexpr ConnectionId kUnconnected{~0U};

Bits bit_of(std::optional<Color> color) { return color ? bit(number(*color)) : 0; }

bool uses_stream(const Workload& workload, bool inbound) {
  bool used = false;
  for_each_host_step(workload.host, [&](const HostStep& step) {
    used = used || (step.streaming && (step.kind == HostStep::Kind::kH2d) == inbound);
  });
  for (const RegionProgram& program : workload.programs) {
    used = used || program.find_end(FlowId::kHost, inbound);
  }
  return used;
}

// The highest colors that no flow asks for.
HostColors choose_host_colors(const Workload& workload, const FabricConfig& fabric) {
  Bits taken = 0;
  for (const Flow& flow : workload.flows) {
    taken |= bit_of(flow.color);
  }
  const auto choose = [&](bool inbound) -> std::optional<Color> {
    if (!uses_stream(workload, inbound)) {
      return std::nullopt;
    }
    for (int candidate = fabric.colors - 1; candidate >= 0; --candidate) {
      const auto color = static_cast<Color>(candidate);
      if (!is_host_color(color) && (taken & bit_of(color)) == 0) {
        taken |= bit_of(color);
        return color;
      }
    }
    throw InputError("kernel.flows",
                     "leaves no color for the host stream; fix fewer, or raise fabric.colors");
  };
  return {.inbound = choose(true), .outbound = choose(false)};
}

Coord shifted(const Flow& flow, Coord source, Size size) {
  const auto wrap = [](int index, int extent) { return ((index % extent) + extent) % extent; };
  const Coord to{source.x + flow.by.x, source.y + flow.by.y};
  return flow.wraps ? Coord{wrap(to.x, size.width), wrap(to.y, size.height)} : to;
}

}  // namespace

Wiring::Wiring(const Workload& workload, const Config& config)
    : workload_(workload),
      size_(workload.size),
      terrain_(config, size_),
      host_(choose_host_colors(workload, config.fabric)),
      routing_(size_, terrain_, config.fabric, bit_of(host_.inbound) | bit_of(host_.outbound)) {
  place_programs();
  check_streams();
  try {
    for (std::size_t flow = 0; flow < workload.flows.size(); ++flow) {
      route(static_cast<FlowId>(flow));
    }
    for (const RegionProgram& program : workload.programs) {
      for (std::size_t end = 0; end < program.ends.size(); ++end) {
        hold_colors_for_loose_ends(program, end);
      }
    }
    routing_.assign_colors();
  } catch (const RoutingError& error) {
    throw std::ranges::find(workload.flows, error.flow(), &Flow::name)->place.error(error.reason());
  }
}

void Wiring::place_programs() {
  programs_.resize(static_cast<std::size_t>(size_.area()));
  for (const RegionProgram& program : workload_.programs) {
    program.at.for_each([&](Coord at) {
      if (const RegionProgram* other = std::exchange(programs_[size_.index(at)], &program)) {
        throw program.place.error(
            fmt::format("holds PE ({}, {}), as does {} on line {}; a PE runs one program, so make "
                        "their `at` regions distinct",
                        at.x, at.y, other->place.key, other->place.origin.line));
      }
    });
  }
  first_ends_.reserve(programs_.size());
  std::size_t ends = 0;
  for (std::size_t pe = 0; pe < programs_.size(); ++pe) {
    if (terrain_.tile_is_dead(size_.coord(pe))) {
      programs_[pe] = nullptr;
    }
    first_ends_.push_back(ends);
    ends += programs_[pe] != nullptr ? programs_[pe]->ends.size() : 0;
  }
  connections_.resize(ends, kUnconnected);
}

void Wiring::check_streams() const {
  for_each_host_step(workload_.host, [&](const HostStep& step) {
    if (!step.streaming || !terrain_.has_defects()) {
      return;
    }
    step.at.for_each([&](Coord at) {
      if (terrain_.tile_is_dead(at)) {
        throw step.place.error(fmt::format(
            "streams with the dead tile ({}, {}), which runs no program; leave it out of `at`",
            at.x, at.y));
      }
    });
  });
}

void Wiring::route(FlowId id) {
  const Flow& flow = workload_.flows[number(id)];
  flow.from.for_each([&](Coord source) {
    find_destinations(id, source);
    if (flow.shape != Flow::Shape::kPoint &&
        (destinations_.empty() || terrain_.tile_is_dead(source))) {
      return;
    }
    const ConnectionId connection = routing_.add({.name = flow.name,
                                                  .source = source,
                                                  .destinations = destinations_,
                                                  .path = flow.path,
                                                  .color = flow.color});
    connected_flows_.insert(id);
    const bool sends = attach(source, id, false, connection);
    for (const Coord at : destinations_) {
      if (!attach(at, id, true, connection) && sends) {
        deaf_.insert(programs_[size_.index(at)]);
      }
    }
    // Routing puts the destinations that a path misses last.
    if (const Hop last = routing_.hops(connection).back();
        last.route.rx.empty() && source == flow.from.first()) {
      const Coord at = size_.coord(last.router);
      flaws_.push_back(flow.place.says(
          fmt::format("has a path that misses its destination ({}, {}); extend it", at.x, at.y)));
    }
  });
}

void Wiring::find_destinations(FlowId id, Coord source) {
  const Flow& flow = workload_.flows[number(id)];
  destinations_.clear();
  if (flow.shape == Flow::Shape::kShift) {
    if (const Coord to = shifted(flow, source, size_);
        size_.contains(to) && !terrain_.tile_is_dead(to)) {
      destinations_.push_back(to);
    }
    return;
  }
  const bool is_point = flow.shape == Flow::Shape::kPoint;
  if (is_point && flow.to.is_one_pe()) {
    destinations_.push_back(flow.to.first());
    return;
  }
  Region region = flow.to;
  if (flow.shape == Flow::Shape::kAlongRow) {
    region.rows = {.first = source.y, .count = flow.to.rows.has(source.y) ? 1 : 0};
  } else if (flow.shape == Flow::Shape::kAlongColumn) {
    region.columns = {.first = source.x, .count = flow.to.columns.has(source.x) ? 1 : 0};
  }
  const bool hears_itself = is_point && find_end(source, id, true);
  region.for_each([&](Coord at) {
    if (!terrain_.tile_is_dead(at) && (at != source || hears_itself)) {
      destinations_.push_back(at);
    }
  });
}

std::optional<std::size_t> Wiring::find_end(Coord at, FlowId flow, bool receives) const {
  const RegionProgram* program = programs_[size_.index(at)];
  return program != nullptr ? program->find_end(flow, receives) : std::nullopt;
}

// Returns whether the PE's program has that end.
bool Wiring::attach(Coord at, FlowId flow, bool receives, ConnectionId connection) {
  const std::optional<std::size_t> end = find_end(at, flow, receives);
  if (end) {
    connections_[first_ends_[size_.index(at)] + *end] = connection;
  }
  return end.has_value();
}

// Patterns are skipped where they have no partner. But if a receive would be skipped throughout a
// region that ignores words sent to it, it names the wrong flow, and is left to wait.
bool Wiring::skips(const RegionProgram& program, std::size_t end) const {
  const auto& [flow, receives, place] = program.ends[end];
  if (workload_.flows[number(flow)].shape == Flow::Shape::kPoint) {
    return false;
  }
  if (!receives || !deaf_.contains(&program) || !connected_flows_.contains(flow)) {
    return true;
  }
  bool connected = false;
  program.at.for_each([&](Coord at) {
    const std::size_t pe = size_.index(at);
    connected = connected ||
                (programs_[pe] != nullptr && connections_[first_ends_[pe] + end] != kUnconnected);
  });
  return connected;
}

// An end that its flow does not reach waits on a color with no route, as it would on the machine.
void Wiring::hold_colors_for_loose_ends(const RegionProgram& program, std::size_t end) {
  const End& use = program.ends[end];
  if (use.flow == FlowId::kHost || skips(program, end)) {
    return;
  }
  const Flow& flow = workload_.flows[number(use.flow)];
  bool reported = false;
  program.at.for_each([&](Coord at) {
    const std::size_t pe = size_.index(at);
    if (programs_[pe] == nullptr || connections_[first_ends_[pe] + end] != kUnconnected) {
      return;
    }
    connections_[first_ends_[pe] + end] =
        routing_.add({.name = flow.name, .source = at, .destinations = {}});
    if (!std::exchange(reported, true)) {
      flaws_.push_back(use.place.says(fmt::format(
          "is {}, but that flow (line {}) has no route {} PE ({}, {}); change the flow or the step",
          flow.name, flow.place.origin.line, use.receives ? "to" : "from", at.x, at.y)));
    }
  });
}

std::optional<Color> Wiring::color(std::size_t pe, std::size_t end) const {
  if (const End& use = programs_[pe]->ends[end]; use.flow == FlowId::kHost) {
    return use.receives ? host_.inbound : host_.outbound;
  }
  const ConnectionId connection = connections_[first_ends_[pe] + end];
  return connection != kUnconnected ? std::optional{routing_.color(connection)} : std::nullopt;
}

Pattern Wiring::pattern(std::size_t pe, std::size_t end) const {
  if (const End& use = programs_[pe]->ends[end]; use.flow == FlowId::kHost) {
    return use.receives ? Pattern::from_host(pe) : Pattern::to_host(pe);
  }
  return Pattern::of_connection(number(connections_[first_ends_[pe] + end]));
}

void Wiring::configure(Wafer& wafer) const {
  if (host_.inbound) {
    wafer.add_stream(CommandKind::kH2d, *host_.inbound);
  }
  if (host_.outbound) {
    wafer.add_stream(CommandKind::kD2h, *host_.outbound);
  }
  routing_.configure(wafer);
}

std::string Wiring::label(Coord at, Color color) const {
  const std::string_view name =
      color == host_.inbound || color == host_.outbound ? kHostFlow : routing_.name_at(at, color);
  return name.empty() ? "" : fmt::format("flow {}", name);
}

}  // namespace wafersim::custom

#include "host/waits.hpp"

#include <algorithm>

namespace wafersim {
namespace {

std::optional<Color> unread_color(Wafer& wafer, Coord at, Cycles now) {
  for (InputQueue* input : wafer.pe(at).ramp().inputs()) {
    if (!input->being_read && input->size(now) != 0) {
      return input->color;
    }
  }
  for (Lane* lane : wafer.router(at).lanes()) {
    if (lane->target(Port::kRamp) == nullptr && lane->size(now) != 0 &&
        lane->front().ports().has(Port::kRamp)) {
      return lane->color;
    }
  }
  return std::nullopt;
}

Wait wait_of(const Thread& thread, Wafer& wafer, Coord at, Cycles now, ObstacleFinder& finder) {
  Wait wait{.kind = Wait::Kind::kFifo,
            .at = at,
            .done = thread.done(),
            .length = thread.operation().endless() ? 0 : thread.operation().length()};
  for (InputQueue* input : thread.inputs()) {
    if (input != nullptr && input->size(now) == 0) {
      wait.kind = Wait::Kind::kReceive;
      wait.color = input->color;
      wait.queue = wafer.pe(at).ramp().id_of(*input);
      wait.obstacle = finder.upstream(at, input->color);
      wait.unread = unread_color(wafer, at, now);
      return wait;
    }
  }
  for (Lane* lane : wafer.router(at).lanes()) {
    if (lane == thread.output() && lane->size(now) == lane->capacity()) {
      wait.kind = Wait::Kind::kSend;
      wait.color = thread.color();
      wait.queue = thread.queue();
      wait.obstacle = finder.downstream(at, *lane);
    }
  }
  return wait;
}

std::optional<Wait> host_wait_of(Wafer& wafer, Coord at) {
  const Pe& pe = wafer.pe(at);
  const RowJob* job = pe.host_agent().job();
  if (job == nullptr) {
    return std::nullopt;
  }
  const Command& command = *job->command;
  if (command.kind == CommandKind::kLaunch) {
    return pe.datapath().idle() ? std::optional{Wait{Wait::Kind::kNeverUnblocks, at}}
                                : std::nullopt;
  }
  if (!command.stream || !job->open) {
    return std::nullopt;
  }
  const MemcpyRow& row = wafer.row(at.y);
  const int column = command.columns.before(at.x);
  const std::int64_t sent = row.words_sent(*job);
  const std::int64_t own = command.elements_before(column, sent);
  const bool inbound = command.kind == CommandKind::kH2d;
  // The others only wait for their turn.
  const bool holds_row = inbound
                             ? pe.host_agent().words_done() < own
                             : sent < command.words_per_row() && command.column_at(sent) == column;
  if (!holds_row) {
    return std::nullopt;
  }
  return Wait{.kind = inbound ? Wait::Kind::kStreamIn : Wait::Kind::kStreamOut,
              .at = at,
              .color = *command.stream,
              .done = inbound ? pe.host_agent().words_done() : own,
              .length = command.length};
}

}  // namespace

std::vector<Wait> find_waits(Wafer& wafer, Cycles now) {
  ObstacleFinder finder(wafer, now);
  std::vector<Wait> waits;
  for_each_coord(wafer.size(), [&](Coord at) {
    for (const auto& thread : wafer.pe(at).datapath().threads()) {
      waits.push_back(wait_of(*thread, wafer, at, now, finder));
    }
    if (const auto wait = host_wait_of(wafer, at)) {
      waits.push_back(*wait);
    }
  });
  return waits;
}

std::vector<Wait> find_leftovers(Wafer& wafer, Cycles now) {
  ObstacleFinder finder(wafer, now);
  std::vector<Wait> leftovers;
  wafer.for_each_tile([&](Coord at) {
    const auto add = [&](Color color, std::int64_t wavelets, const Obstacle& obstacle) {
      if (wavelets > 0) {
        leftovers.push_back({.kind = Wait::Kind::kLeftOver,
                             .at = at,
                             .color = color,
                             .done = wavelets,
                             .obstacle = obstacle});
      }
    };
    for (InputQueue* input : wafer.pe(at).ramp().inputs()) {
      add(input->color, input->size(now), {Obstacle::Kind::kReceiver, at, input->color});
    }
    for (Lane* lane : wafer.router(at).lanes()) {
      if (lane->size(now) != 0) {
        add(lane->color, lane->size(now), finder.downstream(at, *lane));
      }
    }
    for (const unsigned stream : EachBit{wafer.engine().output_streams}) {
      const auto color = static_cast<Color>(stream);
      if (Outlet* outlet = wafer.row(at.y).outlets().find(at.x, color)) {
        add(color, outlet->queue.size(now) + static_cast<std::int64_t>(outlet->parked()),
            {Obstacle::Kind::kHost, at, color});
      }
    }
  });
  return leftovers;
}

}  // namespace wafersim

#include "kernels/sync/barrier.hpp"

#include "kernels/sync/broadcast.hpp"

namespace wafersim {
namespace {

constexpr std::size_t kRowStage = 0;
constexpr std::size_t kColumnStage = 1;
constexpr std::size_t kReleaseStage = 2;

// The color on which the PE at `position` of a line receives, and its successor sends.
Color token_color(const std::array<Color, 2>& colors, int position) {
  return colors[static_cast<std::size_t>(position) % 2];
}

}  // namespace

Barrier::Barrier(Wafer& wafer, Program& program, const Resources& resources, LocalTask on_release)
    : resources_(resources), size_(wafer.size()), token_(program.allocate<Word>("token", 1)) {
  program.bind_local_task(resources.tasks[kRowStage], [this](Pe& pe) -> Task {
    if (pe.at().x == 0) {
      relay(pe, kColumnStage, pe.at().y, size_.height);
    } else {
      pe.activate(resources_.tasks[kColumnStage]);
    }
    return {};
  });
  program.bind_local_task(resources.tasks[kColumnStage], [this](Pe& pe) -> Task {
    release(pe);
    return {};
  });
  program.bind_local_task(resources.tasks[kReleaseStage], std::move(on_release));
  for_each_coord(size_, [&](Coord at) { route(wafer, at); });
}

void Barrier::route(Wafer& wafer, Coord at) const {
  using enum Port;
  const auto line = [&](const std::array<Color, 2>& colors, int position, int count, Port onward) {
    if (position < count - 1) {
      wafer.set_route(at, token_color(colors, position), {{opposite(onward)}, {kRamp}});
    }
    if (position > 0) {
      wafer.set_route(at, token_color(colors, position - 1), {{kRamp}, {onward}});
    }
  };
  line(resources_.row, at.x, size_.width, kWest);
  if (at.x == 0) {
    line(resources_.column, at.y, size_.height, kNorth);
  }
  wafer.set_route(at, resources_.release, broadcast_route(at, size_, {0, 0}));
}

void Barrier::arrive(Pe& pe) const { relay(pe, kRowStage, pe.at().x, size_.width); }

void Barrier::relay(Pe& pe, std::size_t stage, int position, int count) const {
  const TaskId next = resources_.tasks[stage];
  if (count == 1) {
    pe.activate(next);
    return;
  }
  const auto& colors = stage == kRowStage ? resources_.row : resources_.column;
  const QueueId queue = resources_.queues[stage];
  Instruction move{Op::kMov32, token_.dsd(), token_.dsd()};
  if (position < count - 1) {
    move.source0 = FabricIn{token_color(colors, position), queue, 1};
  }
  if (position > 0) {
    move.dest = FabricOut{token_color(colors, position - 1), queue, 1};
  }
  pe.start(move, {.activate = next});
}

void Barrier::release(Pe& pe) const {
  const QueueId queue = resources_.queues[kReleaseStage];
  const Async then{.activate = resources_.tasks[kReleaseStage]};
  if (pe.at() == Coord{}) {
    pe.start({Op::kMov32, FabricOut{resources_.release, queue, 1}, token_.dsd()}, then);
  } else {
    pe.start({Op::kMov32, token_.dsd(), FabricIn{resources_.release, queue, 1}}, then);
  }
}

}  // namespace wafersim

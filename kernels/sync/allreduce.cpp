#include "kernels/sync/allreduce.hpp"

#include "kernels/sync/broadcast.hpp"

namespace wafersim {
namespace {

constexpr ControlWord kTearDown = ControlWord::commands({{Opcode::kTeardown}});
// The first command closes the sender's own switch, and the second opens its neighbor's.
constexpr ControlWord kPassTheTurn =
    ControlWord::commands({{Opcode::kAdvance}, {Opcode::kAdvance}});

}  // namespace

Allreduce::Allreduce(Wafer& wafer, Program& program, const Resources& resources,
                     Array<float> values, LocalTask on_done)
    : resources_(resources),
      size_(wafer.size()),
      values_(values),
      stage_(program.allocate<Stage>("allreduce_stage", 1)),
      on_done_(std::move(on_done)) {
  program.bind_local_task(resources.join, [this](Pe& pe) { return run_stage(pe); });
  program.on_teardown(resources.color, [this](Pe& pe) {
    end_stage(pe);
    return Task{};
  });
  for_each_coord(size_, [&](Coord at) {
    wafer.set_color_config(at, resources.color, {.route = {}, .teardown = true});
  });
}

void Allreduce::arrive(Pe& pe) const {
  pe.store(stage_, 0, Stage::kRows);
  pe.activate(resources_.join);
}

// A PE that waits here for the others' leg holds no coroutine frame yet.
void Allreduce::end_stage(Pe& pe) const {
  pe.begin_leg(pe.view(stage_)[0] == Stage::kColumns ? Leg::kColumn : Leg::kAnywhere);
  pe.activate(resources_.join);
}

// Tasks are not preempted, so a teardown that comes early is served once this PE has done its part.
Task Allreduce::run_stage(Pe& pe) const {
  const Stage stage = pe.load(stage_, 0);
  pe.store(stage_, 0, static_cast<Stage>(number(stage) + 1));
  pe.charge(pe.costs().integer_op + pe.costs().branch);
  switch (stage) {
    case Stage::kRows:
      return reduce(pe, pe.at().x, size_.width, Port::kEast);
    case Stage::kColumns:
      return reduce(pe, pe.at().y, size_.height, Port::kSouth);
    case Stage::kBroadcast:
      return broadcast(pe);
    case Stage::kDone:
      break;
  }
  return on_done_(pe);
}

Task Allreduce::reduce(Pe& pe, int position, int count, Port onward) const {
  if (count == 1) {
    end_stage(pe);
    co_return;
  }
  const bool last = position == count - 1;
  ColorConfig config{.route = {.rx = {position == 0 ? Port::kRamp : opposite(onward)},
                               .tx = {last ? Port::kRamp : onward}}};
  if (last) {
    co_await reroute(pe, config);
    for (int sender = 0; sender < position; ++sender) {
      co_await pe.run({Op::kFadds, values_.dsd(), values_.dsd(), input()});
      pe.charge(pe.costs().loop);
    }
    co_return;
  }

  config.switching.positions[0].rx = Port::kRamp;
  config.switching.ring = true;
  config.switching.pop = PopMode::kOnAdvance;
  co_await reroute(pe, config);
  co_await pe.run(send_values());
  co_await pe.run(send_control(kPassTheTurn));
  if (position == 0) {
    // It waits behind each sender in turn, so it arrives last.
    co_await pe.run(send_control(kTearDown));
  }
}

Task Allreduce::broadcast(Pe& pe) const {
  co_await reroute(pe, {.route = broadcast_route(pe.at(), size_, broadcaster())});
  if (pe.at() == broadcaster()) {
    co_await pe.run(send_values());
    co_await pe.run(send_control(kTearDown));
  } else {
    co_await pe.run({Op::kFmovs, values_.dsd(), input()});
  }
}

Task Allreduce::reroute(Pe& pe, ColorConfig config) const {
  co_await pe.set_color_config(resources_.color, config);
  co_await pe.leave_teardown(resources_.color);
}

FabricIn Allreduce::input() const { return {resources_.color, resources_.queue, values_.size()}; }

Instruction Allreduce::send_values() const {
  return {Op::kFmovs, FabricOut{resources_.color, resources_.queue, values_.size()}, values_.dsd()};
}

Instruction Allreduce::send_control(ControlWord word) const {
  return {
      Op::kMov32,
      FabricOut{.color = resources_.color, .queue = resources_.queue, .extent = 1, .control = true},
      Scalar{word.word()}};
}

}  // namespace wafersim

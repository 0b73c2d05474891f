#include "kernels/collective/line_reduce.hpp"

#include <algorithm>

namespace wafersim::collective {

LineReduce::LineReduce(LineTree tree, const Resources& resources)
    : tree_(std::move(tree)),
      resources_(resources),
      nodes_(static_cast<std::size_t>(tree_.count())) {
  for (int parent = 0; parent < tree_.count(); ++parent) {
    for (int child = parent + 1; child < tree_.end(parent); child = tree_.end(child)) {
      Node& made = nodes_[static_cast<std::size_t>(child)];
      made = {.side = 1 - node(parent).side,
              .passed = node(parent).passed,
              .last_child = tree_.end(child) == tree_.end(parent)};
      made.passed[made.side] = made.passed[made.side] || !made.last_child;
    }
  }
}

std::vector<Color> LineReduce::switched_colors() const {
  std::vector<Color> colors;
  for (std::size_t side = 0; side < resources_.colors.size(); ++side) {
    if (std::ranges::any_of(nodes_, [&](const Node& each) { return each.passed[side]; })) {
      colors.push_back(resources_.colors[side]);
    }
  }
  return colors;
}

void LineReduce::route(Wafer& wafer, Coord at, int position) const {
  const Node& own = node(position);
  const Port inward = resources_.inward;
  const Port outward = opposite(inward);
  const auto configure = [&](std::size_t side, Route first, SwitchPosition afterwards) {
    ColorConfig config{.route = first};
    if (own.passed[side]) {
      config.switching = {.positions = {afterwards}, .pop = PopMode::kOnAdvance};
    }
    wafer.set_color_config(at, resources_.colors[side], config);
  };

  if (position > 0) {
    configure(own.side, {{Port::kRamp}, {inward}}, {.rx = outward});
  }
  const std::size_t other = 1 - own.side;
  if (tree_.end(position) > position + 1) {
    configure(other, {{outward}, {Port::kRamp}}, {.tx = inward});
  } else if (own.passed[other]) {
    wafer.set_route(at, resources_.colors[other], {{outward}, {inward}});
  }
}

Task LineReduce::run(Pe& pe, int position, Array<float> data) const {
  const Node& own = node(position);
  const FabricIn in{resources_.colors[1 - own.side], resources_.input, data.size()};
  // A last child must also turn its parent's switch, which takes a control wavelet.
  const bool hands_over = own.passed[own.side] && own.last_child;
  const FabricOut out{.color = resources_.colors[own.side],
                      .queue = resources_.output,
                      .extent = data.size(),
                      .advance_switch = own.passed[own.side] && !hands_over};

  const int end = tree_.end(position);
  if (position > 0 && end == position + 1) {
    co_await pe.run({Op::kFmovs, out, data.dsd()});
  }
  for (int child = position + 1; child < end; child = tree_.end(child)) {
    // The last vector is added and sent on word by word.
    const bool streams = position > 0 && node(child).last_child;
    const Instruction add{Op::kFadds, streams ? Operand{out} : Operand{data.dsd()}, in, data.dsd()};
    co_await pe.run(add);
    pe.charge(node(child).last_child ? Cycles{} : pe.costs().loop);
  }
  if (hands_over) {
    constexpr auto kTurnBoth = ControlWord::commands({{Opcode::kAdvance}, {Opcode::kAdvance}});
    const FabricOut control{.color = out.color, .queue = out.queue, .extent = 1, .control = true};
    co_await pe.run({Op::kMov32, control, Scalar{kTurnBoth.word()}});
  }
}

}  // namespace wafersim::collective

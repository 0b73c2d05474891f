#include "tests/models/random_routes.hpp"

#include <algorithm>

namespace wafersim {
namespace {

struct TreeNode {
  Coord at;
  Color color;
  ColorConfig config;
};

std::vector<TreeNode> grow_tree(Chooser& choose, Size size, Coord source, Color color) {
  std::vector<TreeNode> nodes{{source, color, {.route = {.rx = {Port::kRamp}, .tx = {}}}}};
  const bool branches = choose.one_in(2);
  const bool swaps = choose.one_in(5);
  for (int tries = choose.in(0, 25); tries > 0; --tries) {
    const int last = static_cast<int>(nodes.size()) - 1;
    TreeNode& parent = nodes[static_cast<std::size_t>(branches ? choose.in(0, last) : last)];
    const Port port =
        choose.among({Port::kEast, Port::kEast, Port::kWest, Port::kSouth, Port::kNorth});
    const Coord at = neighbor(parent.at, port);
    if (!size.contains(at) || std::ranges::count(nodes, at, &TreeNode::at) != 0) {
      continue;
    }
    parent.config.route.tx.add(port);
    const bool swapped = swaps && choose.one_in(2);
    nodes.push_back(
        {at,
         static_cast<Color>(number(parent.color) ^ (swapped ? 1U : 0U)),
         {.route = {.rx = {opposite(port)}, .tx = {}}, .swap_x = swapped, .swap_y = swapped}});
  }
  for (TreeNode& node : nodes) {
    if (node.config.route.tx.empty() || (branches && choose.one_in(4))) {
      node.config.route.tx.add(Port::kRamp);
    }
  }
  return nodes;
}

// The PE holds its router's color up for a while, by rewriting the route in mid-stream.
void add_interruption(Chooser& choose, Rig& rig, const TreeNode& node) {
  constexpr TaskId kTask{16};
  Program& program = rig.program(node.at);
  if (program.task(kTask).kind != Program::TaskKind::kUnbound) {
    return;
  }
  const Cycles before{choose.in(100, 900)};
  const Cycles pause{choose.in(0, 30)};
  program.activate(kTask);
  program.bind_local_task(kTask, [node, before, pause](Pe& pe) -> Task {
    ColorConfig closed = node.config;
    closed.route.rx = {};
    co_await pe.spend(before);
    co_await pe.set_color_config(node.color, closed);
    co_await pe.spend(pause);
    co_await pe.set_color_config(node.color, node.config);
  });
}

}  // namespace

RandomTree lay_random_tree(Chooser& choose, Rig& rig, Coord source, Color color) {
  RandomTree tree;
  const int feature = choose.in(0, 11);
  const bool switches = feature == 0;
  const bool tears_down = feature == 1;
  if (switches || tears_down) {
    tree.control = ControlWord::commands({{switches ? Opcode::kAdvance : Opcode::kTeardown}});
  } else if (feature == 2) {
    tree.control = ControlWord::task(number(kRandomControlTask), 7);
  }

  for (TreeNode& node : grow_tree(choose, rig.wafer().size(), source, color)) {
    Program& program = rig.program(node.at);
    ColorConfig& config = node.config;
    bool irregular = switches || feature == 2;
    if (switches && choose.one_in(3)) {
      config.switching = {.positions = {{{.tx = Port::kRamp}}}, .pop = PopMode::kOnAdvance};
    } else if (!tears_down && config.route.tx.has(Port::kRamp) && choose.one_in(12)) {
      config.filter = CounterFilter{.max_counter = 2, .limit = 4, .count_data = true};
      irregular = true;
    } else if (tears_down) {
      program.on_teardown(node.color, [node, pause = Cycles{choose.in(0, 20)}](Pe& pe) -> Task {
        co_await pe.spend(pause);
        co_await pe.leave_teardown(node.color);
      });
    } else if (choose.one_in(30)) {
      add_interruption(choose, rig, node);
    }
    rig.wafer().set_color_config(node.at, node.color, config);
    if (config.route.tx.has(Port::kRamp) || config.switching.has_positions()) {
      tree.sinks.push_back({node.at, node.color, irregular});
    }
  }
  return tree;
}

}  // namespace wafersim

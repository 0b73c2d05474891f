// Streams that have their links to themselves, as flows and sprints need.
#include <fmt/format.h>

#include "kernels/sync/allreduce.hpp"
#include "tests/models/observed.hpp"
#include "tests/models/random_scripts.hpp"
#include "tests/models/random_workload.hpp"

namespace wafersim {
namespace {

enum class LinesEnd : std::uint8_t { kAsChosen, kCutShort };

Wafer& build(Chooser& choose, Rig& rig, bool trains, LinesEnd end) {
  choose_machine(choose, rig.config);
  if (end == LinesEnd::kCutShort) {
    // So that the first launch runs apart from cycle 256 or so, and is likely to meet the limit.
    rig.config.host.tcp_overhead = rig.config.host.call_overhead = {};
    rig.config.limits.cycles = Cycles{choose.in(300, 900)};
  }
  rig.config.pe.costs.route_write = Cycles{choose.among({0, 1, 4, 4, 30})};
  rig.config.engine.trains = trains;
  Wafer& wafer = rig.build({choose.in(1, 6), choose.in(1, 6)});
  if (const int side = choose.in(1, 3); trains) {
    wafer.always_run_in_blocks(side);
  }
  return wafer;
}

// One color along a whole row or column.
struct Line {
  std::vector<Coord> pes;
  Port onward{};
  std::size_t phase = 0;
  Op move{};

  [[nodiscard]] Color color() const { return static_cast<Color>(2 * number(onward)); }
  [[nodiscard]] FabricIn in(int words) const {
    return {color(), static_cast<QueueId>(4 + number(onward)), words};
  }
  [[nodiscard]] FabricOut out(int words) const {
    return {color(), static_cast<QueueId>(2 + (number(onward) % 2)), words};
  }
};

class Lines {
 public:
  Lines(std::uint64_t seed, bool trains, LinesEnd end)
      : choose_(seed),
        in_columns_(choose_.one_in(2) || end == LinesEnd::kCutShort),
        queues_(choose_.one_in(2) && end == LinesEnd::kAsChosen),
        size_(build(choose_, rig_, trains, end).size()) {
    scripts_.emplace(
        choose_, rig_,
        Scripts::Plan{.first_phase = 0,
                      .begin = [this](Pe& pe, std::size_t phase) { promise(pe, phase); },
                      .unblocks_at = in_columns_ && queues_ ? 0 : choose_.among({0, 0, 2}),
                      .waiting_odds = 8,
                      .longest = choose_.among({12, 30, 200}),
                      .most_work = choose_.among({8, 8, 60, 60, 3000})});
    for (int x = 0; x < size_.width; ++x) {
      add_line({x, 0}, Port::kSouth);
      add_line({x, size_.height - 1}, Port::kNorth);
    }
    for (int y = 0; y < size_.height; ++y) {
      add_line({0, y}, Port::kEast);
      add_line({size_.width - 1, y}, Port::kWest);
    }
  }

  std::string run() { return scripts_->run(queues_); }

 private:
  void promise(Pe& pe, std::size_t phase) const {
    if (!in_columns_) {
      pe.promise_to_share_no_link();
    } else if (phase == 0) {
      pe.promise_to_keep_column_routes();
    } else if (queues_) {
      pe.promise_to_leave_the_row_alone();
    } else {
      pe.promise_to_talk_to_row_neighbors();
    }
  }

  void add_line(Coord first, Port onward) {
    Line line{.pes = {},
              .onward = onward,
              .phase = kAlongRow.has(onward) ? 1U : 0U,
              .move = choose_.one_in(4) ? Op::kMov16 : Op::kMov32};
    for (Coord at = first; size_.contains(at); at = neighbor(at, onward)) {
      line.pes.push_back(at);
    }
    if (in_columns_ && line.phase == 1) {
      add_hops(line);
    } else if (line.pes.size() > 1) {
      choose_.one_in(3) ? add_multicast(line) : add_turns(line);
    }
  }

  // Each PE sends to the next.
  void add_hops(const Line& line) {
    for (std::size_t i = 1; i < line.pes.size(); ++i) {
      const int words = choose_.in(1, Scripts::kMostWords);
      FabricOut out = line.out(words);
      FabricIn in = line.in(words);
      in.color = out.color = static_cast<Color>(number(line.color()) + (i % 2));
      rig_.wafer().set_route(line.pes[i - 1], out.color, {{Port::kRamp}, {line.onward}});
      rig_.wafer().set_route(line.pes[i], in.color, {{opposite(line.onward)}, {Port::kRamp}});
      rig_.program(line.pes[i]).bind_input_queue(in.queue, in.color);
      scripts_->add_sends(line.pes[i - 1], line.phase, line.move, out);
      scripts_->add_receives(line.pes[i], line.phase, line.move, in);
    }
  }

  // The first PE sends to some of the others, of which some take every other word.
  void add_multicast(const Line& line) {
    const int words = choose_.in(1, Scripts::kMostWords);
    rig_.wafer().set_route(line.pes.front(), line.color(), {{Port::kRamp}, {line.onward}});
    scripts_->add_sends(line.pes.front(), line.phase, line.move, line.out(words));
    for (const Coord at : std::span{line.pes}.subspan(1)) {
      const bool last = at == line.pes.back();
      ColorConfig config{.route = {{opposite(line.onward)}, {last ? Port::kRamp : line.onward}}};
      if (last || choose_.one_in(2)) {
        config.route.tx.add(Port::kRamp);
        if (choose_.one_in(4)) {
          config.filter = CounterFilter{.limit = 1, .count_data = true};
        }
        scripts_->add_receives(at, line.phase, line.move,
                               line.in(config.filter ? (words + 1) / 2 : words));
      }
      rig_.wafer().set_color_config(at, line.color(), config);
    }
  }

  // Each PE sends to all beyond it, and hands the turn on through the switches.
  void add_turns(const Line& line) {
    int upstream = 0;
    for (std::size_t i = 0; i < line.pes.size(); ++i) {
      const Coord at = line.pes[i];
      const std::size_t beyond = line.pes.size() - 1 - i;
      ColorConfig config{.route = {{opposite(line.onward)}, {Port::kRamp}}};
      if (i == 0) {
        config.route = {{Port::kRamp}, {line.onward}};
      } else if (beyond > 0) {
        config.route.tx.add(line.onward);
        config.switching = {.positions = {{{.tx = line.onward}, {.rx = Port::kRamp}}},
                            .pop = PopMode::kOnAdvance};
      }
      rig_.wafer().set_color_config(at, line.color(), config);
      scripts_->add_receives(at, line.phase, line.move, line.in(upstream));
      if (beyond > 0) {
        const int words = choose_.in(1, choose_.among({3, 40}));
        upstream += words;
        scripts_->add_sends(at, line.phase, line.move, line.out(words));
        add_command(line, at, Opcode::kAdvance, beyond > 1 ? 2 : 0);
        add_command(line, at, Opcode::kReset, i > 0 ? 1 : 0);
      }
    }
  }

  void add_command(const Line& line, Coord at, Opcode opcode, int count) {
    FabricOut out = line.out(count);
    out.control = true;
    if (count > 0) {
      scripts_->sequence(at, line.phase, out.queue)
          .pieces.push_back({{Op::kMov32, out, Scalar{ControlWord::commands({{opcode}}).word()}}});
    }
  }

  Chooser choose_;
  bool in_columns_;
  // Whether the host goes on during the launch.
  bool queues_;
  Rig rig_;
  Size size_;
  std::optional<Scripts> scripts_;
};

// Its routes are torn down and rewritten while wavelets flow.
std::string run_allreduce(std::uint64_t seed, bool trains) {
  Chooser choose(seed);
  Rig rig;
  Wafer& wafer = build(choose, rig, trains, LinesEnd::kAsChosen);
  Program& program = wafer.add_program();
  const Array<float> values =
      program.allocate<float>("values", choose.in(1, choose.among({2, 50})));
  std::vector<std::string> logs(static_cast<std::size_t>(wafer.size().area()));
  const Allreduce allreduce(wafer, program, {Color{7}, QueueId{5}, TaskId{9}}, values, [&](Pe& pe) {
    logs[wafer.size().index(pe.at())] +=
        fmt::format("{}:{} ", pe.true_time().count(), pe.view(values).back());
    pe.unblock_cmd_stream();
    return Task{};
  });
  const auto promise =
      choose.one_in(4) ? &Pe::promise_to_share_no_link : &Pe::promise_to_go_in_legs;
  // The simulator looks at the promises every 256 cycles, and finds early PEs in a later leg.
  const int earliest = choose.in(0, 250);
  const auto spread = static_cast<std::uint64_t>(choose.among({60, 400}));
  program.export_function("go", [&](Pe& pe) {
    const std::uint64_t luck = mix(seed + wafer.size().index(pe.at()));
    (pe.*promise)();
    pe.edit(values).back() = static_cast<float>(luck % 1000);
    pe.charge(Cycles{earliest + static_cast<std::int64_t>(luck % spread)});
    allreduce.arrive(pe);
    return Task{};
  });
  for_each_coord(wafer.size(), [&](Coord at) { wafer.load(at, program); });
  const RunOutcome outcome = rig.run_host([&](Runtime& runtime) {
    runtime.launch("go", {}, {.nonblock = choose.one_in(2)});
    runtime.sleep(Seconds{1e-9 * choose.in(0, 1500)});
    runtime.launch("go");
  });
  return fmt::format("{}{}", observed(outcome, wafer), fmt::join(logs, "\n"));
}

}  // namespace

std::string run_random_lines(std::uint64_t seed, bool trains) {
  return seed % 4 == 0 ? run_allreduce(seed, trains)
                       : Lines(seed, trains, LinesEnd::kAsChosen).run();
}

std::string run_random_lines_cut_short(std::uint64_t seed, bool trains) {
  return Lines(seed, trains, LinesEnd::kCutShort).run();
}

}  // namespace wafersim

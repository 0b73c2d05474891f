#include "tests/models/random_scripts.hpp"

#include <fmt/format.h>

#include "tests/models/observed.hpp"

namespace wafersim {
namespace {

TaskId task_of(std::size_t queue) {
  return static_cast<TaskId>(queue < 4 ? 23 + queue : 13 + queue);
}

}  // namespace

Scripts::Scripts(Chooser& choose, Rig& rig, Plan plan)
    : choose_(choose),
      rig_(rig),
      plan_(std::move(plan)),
      delay_(choose.among({0, 200, 3000, 3000})),
      tiles_(static_cast<std::size_t>(rig.wafer().size().area())) {
  for_each_coord(rig.wafer().size(), [&](Coord at) { add_tile(at); });
}

void Scripts::add_tile(Coord at) {
  Program& program = rig_.program(at);
  Tile& own = tile(at);
  own.sent = program.allocate<Word>("sent", kMostWords);
  own.received = program.allocate<Word>("received", kMostWords);
  std::ranges::copy(counting(kMostWords, static_cast<Word>(choose_.in(1, 1 << 30))),
                    program.initial(own.sent).begin());
  program.export_array("sent", own.sent);
  for (std::size_t queue = 1; queue < kMicrothreads; ++queue) {
    own.phases[0][queue].priority = own.phases[1][queue].priority =
        choose_.among({Priority::kLow, Priority::kMedium, Priority::kMedium, Priority::kHigh});
    program.bind_local_task(task_of(queue), [this, queue](Pe& pe) { return go_on(pe, queue); });
  }
  const Cycles delay = delay_ + Cycles{choose_.in(0, 100)};
  program.export_function("go", [this, delay](Pe& pe) -> Task {
    begin_phase(pe, plan_.first_phase);
    pe.charge(delay);
    return {};
  });
}

void Scripts::add_pieces(Sequence& sequence, int words, std::optional<Rewrite> route,
                         const std::function<Instruction(int, int)>& make) {
  const auto some_work = [&] {
    return Cycles{choose_.one_in(2) ? choose_.in(1, plan_.most_work) : 0};
  };
  for (int first = 0; first < words;) {
    const int count = std::min(words - first,
                               choose_.in(1, choose_.among({3, plan_.longest / 4, plan_.longest})));
    sequence.pieces.push_back({make(first, count), some_work(), some_work(),
                               choose_.one_in(plan_.waiting_odds),
                               choose_.one_in(25) ? route : std::nullopt});
    first += count;
  }
}

void Scripts::add_sends(Coord at, std::size_t phase, Op move, FabricOut out,
                        std::optional<Rewrite> route) {
  add_pieces(sequence(at, phase, out.queue), out.extent, route, [&](int first, int count) {
    out.extent = count;
    const Array<Word> sent = tile(at).sent;
    const MemoryDsd words =
        choose_.one_in(8) ? sent.dsd(first + count - 1, count, -1) : sent.dsd(first, count);
    const Operand source =
        choose_.one_in(8) ? Operand{Scalar{static_cast<Word>(first * 70'001)}} : words;
    return Instruction{move, out, source};
  });
}

void Scripts::add_receives(Coord at, std::size_t phase, Op move, FabricIn in,
                           std::optional<Rewrite> route) {
  add_pieces(sequence(at, phase, in.queue), in.extent, route, [&](int first, int count) {
    in.extent = count;
    const MemoryDsd dest = tile(at).received.dsd(first, count);
    return choose_.one_in(200) ? Instruction{Op::kXor16, dest, in, dest}
                               : Instruction{move, dest, in};
  });
}

void Scripts::begin_phase(Pe& pe, std::size_t phase) {
  tile(pe.at()).phase = phase;
  tile(pe.at()).running = kSequences;
  plan_.begin(pe, phase);
  if (plan_.unblocks_at == kSequences) {
    pe.unblock_cmd_stream();
  }
  for (std::size_t queue = 1; queue < kMicrothreads; ++queue) {
    pe.activate(task_of(queue));
  }
}

Task Scripts::go_on(Pe& pe, std::size_t queue) {
  Tile& own = tile(pe.at());
  own.log += fmt::format("{}@{}:{:x} ", queue, pe.true_time().count(),
                         digest(pe.view(own.received)) % 4096);
  // A send under way must see this.
  ++pe.edit(own.sent)[own.log.size() % kMostWords];
  Sequence& sequence = own.phases[own.phase][queue];
  if (sequence.pieces.empty()) {
    if (--own.running == 0 && own.phase == 0) {
      begin_phase(pe, 1);
    } else if (own.running == plan_.unblocks_at && own.phase == 1) {
      pe.unblock_cmd_stream();
    }
    co_return;
  }
  const Piece piece = sequence.pieces.front();
  sequence.pieces.pop_front();
  pe.charge(piece.before);
  if (piece.waits) {
    co_await pe.spend({});
  }
  if (piece.rewrite) {
    const auto [color, route] = *piece.rewrite;
    ColorConfig config{.route = {.rx = {}, .tx = route.tx}};
    co_await pe.set_color_config(color, config);
    co_await pe.spend(piece.after);
    config.route = route;
    co_await pe.set_color_config(color, config);
  }
  pe.start(piece.instruction, {.activate = task_of(queue), .priority = sequence.priority});
  pe.charge(piece.after);
}

std::string Scripts::run(bool nonblock) {
  const Size size = rig_.wafer().size();
  const RunOutcome outcome = rig_.run_host([&](Runtime& runtime) {
    runtime.launch("go", {}, {.nonblock = nonblock});
    for (int copies = choose_.in(0, 3); copies > 0; --copies) {
      runtime.sleep(Seconds{1e-9 * choose_.in(0, choose_.among({0, 600}))});
      const int length = choose_.in(1, 20);
      Roi region = runtime.whole_rectangle();
      if (choose_.one_in(4)) {
        region.size = {choose_.in(1, size.width), choose_.in(1, size.height)};
      }
      runtime.memcpy_h2d(runtime.get_id("sent"),
                         Tensor(counting(static_cast<int>(region.size.area()) * length)), region,
                         length, {.nonblock = true});
    }
    // Strips run to rest only while the host waits for the wafer.
    if (nonblock && !choose_.one_in(4)) {
      runtime.memcpy_d2h(Tensor(size.area()), runtime.get_id("sent"), runtime.whole_rectangle(), 1);
    }
    runtime.sleep(Seconds{20e-6});
  });
  std::string text = observed(outcome, rig_.wafer());
  for_each_coord(size, [&](Coord at) {
    text += fmt::format("({}, {}) {} {}\n", at.x, at.y, tile(at).log,
                        digest(rig_.contents(at, tile(at).received)));
  });
  return text;
}

}  // namespace wafersim

#include <fmt/format.h>

#include <deque>

#include "tests/models/observed.hpp"
#include "tests/models/random_choices.hpp"
#include "tests/models/random_workload.hpp"
#include "tests/rig.hpp"

namespace wafersim {
namespace {

class Neighbors {
 public:
  Neighbors(std::uint64_t seed, bool trains) : choose_(seed) {
    choose_machine(choose_, rig_.config);
    rig_.config.engine.trains = trains;
    rig_.observation.statistics = choose_.one_in(8);
    // A burst is cut short only where flows meet, so these are dense.
    size_ = undisturbed_ ? Size{5, choose_.in(1, 2)} : Size{choose_.in(2, 5), choose_.in(1, 4)};
    Wafer& wafer = rig_.build(size_);
    if (const int side = choose_.in(0, 3); trains && side > 0) {
      wafer.always_run_in_blocks(side);
    }
    tiles_.resize(static_cast<std::size_t>(size_.area()));
    for_each_coord(size_, [&](Coord at) { add_tile(at); });
    // Higher colors would have the ids of tasks.
    for (int color = undisturbed_ ? 17 : choose_.in(1, 14); color-- > 0;) {
      add_flow(static_cast<Color>(color));
    }
  }

  std::string run() {
    const RunOutcome outcome = rig_.run_host([&](Runtime& runtime) { drive(runtime); });
    std::string text = observed(outcome, rig_.wafer());
    for_each_coord(size_, [&](Coord at) {
      text += fmt::format("({}, {}) {} {}\n", at.x, at.y, tile(at).log,
                          digest(rig_.contents(at, tile(at).received)));
    });
    return text;
  }

 private:
  static constexpr int kLongestFlow = 200;

  // What the PEs promise.
  enum class Course : std::uint8_t { kFree, kRow, kColumnThenRow };
  using Rewrite = std::pair<Color, Route>;
  // What one task does: it computes, may rewrite a route, starts an operation and computes again.
  struct Piece {
    Instruction instruction;
    Cycles before;
    Cycles after;
    std::optional<Rewrite> rewrite{};
  };
  struct Sequence {
    std::deque<Piece> pieces;
    Priority priority = Priority::kLow;
  };
  struct Flow {
    Color color{};
    std::size_t phase = 0;
    Coord from;
    Port port{};
    Op move{};
    // Whether it has to leave its pipe alone.
    bool undisturbed = false;

    [[nodiscard]] Route out() const { return {{Port::kRamp}, {port}}; }
    [[nodiscard]] Route in() const { return {{opposite(port)}, {Port::kRamp}}; }
    [[nodiscard]] std::optional<Rewrite> rewrite(Route route) const {
      return undisturbed ? std::nullopt : std::optional{Rewrite{color, route}};
    }
  };
  struct NeighborTile {
    Array<Word> sent;
    Array<Word> received;
    // By queue id, and so by microthread: 1 to 3 send, and 4 to 7 receive.
    using Phase = std::array<Sequence, kMicrothreads>;
    std::array<Phase, 2> phases;
    std::size_t phase = 0;
    int running = 0;
    // The links that its flows leave by.
    PortSet taken;
    std::string log;
  };

  NeighborTile& tile(Coord at) { return tiles_[size_.index(at)]; }
  static TaskId task_of(std::size_t queue) {
    return static_cast<TaskId>(queue < 4 ? 23 + queue : 13 + queue);
  }
  Cycles some_work() { return Cycles{choose_.one_in(2) ? choose_.in(1, 60) : 0}; }

  void add_tile(Coord at) {
    Program& program = rig_.program(at);
    NeighborTile& own = tile(at);
    own.sent = program.allocate<Word>("sent", kLongestFlow);
    own.received = program.allocate<Word>("received", kLongestFlow);
    std::ranges::copy(counting(kLongestFlow, static_cast<Word>(choose_.in(1, 1 << 30))),
                      program.initial(own.sent).begin());
    program.export_array("sent", own.sent);
    for (std::size_t queue = 1; queue < kMicrothreads; ++queue) {
      own.phases[0][queue].priority = own.phases[1][queue].priority =
          choose_.among({Priority::kLow, Priority::kMedium, Priority::kMedium, Priority::kHigh});
      program.bind_local_task(task_of(queue), [this, queue](Pe& pe) { return go_on(pe, queue); });
    }
    program.export_function("go", [this](Pe& pe) -> Task {
      begin_phase(pe, course_ == Course::kColumnThenRow ? 0 : 1);
      return {};
    });
  }

  void begin_phase(Pe& pe, std::size_t phase) {
    tile(pe.at()).phase = phase;
    tile(pe.at()).running = kMicrothreads - 1;
    if (course_ == Course::kFree) {
      pe.unblock_cmd_stream();
    } else if (phase == 0) {
      pe.promise_to_stay_in_column();
    } else if (undisturbed_) {
      pe.promise_to_talk_to_row_neighbors();
    } else {
      pe.promise_to_stay_in_row();
    }
    for (std::size_t queue = 1; queue < kMicrothreads; ++queue) {
      pe.activate(task_of(queue));
    }
  }

  Task go_on(Pe& pe, std::size_t queue) {
    NeighborTile& own = tile(pe.at());
    own.log += fmt::format("{}@{}:{:x} ", queue, pe.true_time().count(),
                           digest(pe.view(own.received)) % 4096);
    Sequence& sequence = own.phases[own.phase][queue];
    if (sequence.pieces.empty()) {
      if (--own.running == 0 && own.phase == 0) {
        begin_phase(pe, 1);
      } else if (own.running == 0 && course_ != Course::kFree) {
        pe.unblock_cmd_stream();
      }
      co_return;
    }
    const Piece piece = sequence.pieces.front();
    sequence.pieces.pop_front();
    co_await pe.spend(piece.before);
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

  Port any_direction(std::size_t phase) {
    const bool in_row = course_ == Course::kFree ? !choose_.one_in(3) : phase == 1;
    return in_row ? choose_.among({Port::kEast, Port::kWest})
                  : choose_.among({Port::kSouth, Port::kNorth});
  }

  // Cuts `words` into operations, each made by `make(first, count)`.
  template <class Make>
  void add_pieces(Sequence& sequence, int words, std::optional<Rewrite> route, Make make) {
    for (int first = 0; first < words;) {
      const int count = std::min(words - first, choose_.in(1, choose_.among({3, 25, 90})));
      sequence.pieces.push_back({make(first, count), some_work(), some_work(),
                                 choose_.one_in(25) ? route : std::nullopt});
      first += count;
    }
  }

  // A queue that is in use takes these words after the others, and so changes its color.
  void add_sends(const Flow& flow, int words) {
    const auto queue = static_cast<QueueId>(choose_.in(1, 3));
    Sequence& sequence = tile(flow.from).phases[flow.phase][number(queue)];
    add_pieces(sequence, words, flow.rewrite(flow.out()), [&](int first, int extent) {
      if (!flow.undisturbed && choose_.one_in(25)) {
        const FabricOut control{.color = flow.color, .queue = queue, .extent = 1, .control = true};
        sequence.pieces.push_back(
            {{Op::kMov32, control, Scalar{ControlWord::commands({}).word()}}, {}, {}});
      }
      const Operand source = choose_.one_in(8) ? Operand{Scalar{static_cast<Word>(first * 70'001)}}
                                               : tile(flow.from).sent.dsd(first, extent);
      return Instruction{flow.move, FabricOut{flow.color, queue, extent}, source};
    });
  }

  void add_flow(Color color) {
    const bool two_phases = course_ == Course::kColumnThenRow;
    const std::size_t phase = two_phases && choose_.one_in(2) ? 0 : 1;
    const Flow flow{.color = color,
                    .phase = phase,
                    .from = {choose_.in(0, size_.width - 1), choose_.in(0, size_.height - 1)},
                    .port = any_direction(phase),
                    .move = choose_.one_in(4) ? Op::kMov16 : Op::kMov32,
                    .undisturbed = undisturbed_ && phase == 1};
    const Coord next = neighbor(flow.from, flow.port);
    const Coord to = !flow.undisturbed && choose_.one_in(6) ? neighbor(next, flow.port) : next;
    // With two phases, each has queues of its own, and those of the second are bound once.
    const auto in_queue = static_cast<QueueId>(
        two_phases ? choose_.in(4, 5) + (2 * static_cast<int>(phase)) : choose_.in(4, 7));
    if (!size_.contains(to) || (flow.undisturbed && tile(flow.from).taken.has(flow.port))) {
      return;
    }
    Sequence& receiver = tile(to).phases[phase][number(in_queue)];
    if (flow.undisturbed || (two_phases && phase == 1)) {
      if (!receiver.pieces.empty()) {
        return;
      }
      rig_.program(to).bind_input_queue(in_queue, color);
    }
    tile(flow.from).taken.add(flow.port);
    rig_.wafer().set_route(flow.from, color, flow.out());
    rig_.wafer().set_route(to, color, flow.in());
    if (to != next) {
      rig_.wafer().set_route(next, color, {{opposite(flow.port)}, {flow.port}});
    }

    const int words = choose_.in(1, kLongestFlow);
    const int second_half = !flow.undisturbed && choose_.one_in(8) ? words / 2 : 0;
    add_sends(flow, words - second_half);
    add_sends(flow, second_half);

    // Strips end differently after a fault or a hang.
    const int unmatched = course_ == Course::kFree && choose_.one_in(20) ? choose_.in(-20, 1) : 0;
    add_pieces(receiver, std::min(words + unmatched, kLongestFlow), flow.rewrite(flow.in()),
               [&](int first, int extent) {
                 return Instruction{flow.move, tile(to).received.dsd(first, extent),
                                    FabricIn{color, in_queue, extent}};
               });
  }

  void drive(Runtime& runtime) {
    runtime.launch("go", {}, {.nonblock = course_ == Course::kFree});
    for (int copies = choose_.in(0, 3); copies > 0; --copies) {
      runtime.sleep(Seconds{1e-9 * choose_.in(0, 600)});
      const int length = choose_.in(1, 20);
      runtime.memcpy_h2d(runtime.get_id("sent"),
                         Tensor(counting(static_cast<int>(size_.area()) * length)),
                         runtime.whole_rectangle(), length, {.nonblock = true});
    }
    runtime.sleep(Seconds{20e-6});
  }

  Chooser choose_;
  Course course_ =
      choose_.among({Course::kFree, Course::kFree, Course::kRow, Course::kColumnThenRow});
  // Whether the promise for the row is to talk to neighbors.
  bool undisturbed_ = course_ != Course::kFree && choose_.one_in(2);
  Rig rig_;
  Size size_;
  std::vector<NeighborTile> tiles_;
};

}  // namespace

std::string run_random_neighbors(std::uint64_t seed, bool trains) {
  return Neighbors(seed, trains).run();
}

}  // namespace wafersim

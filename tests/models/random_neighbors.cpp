#include "tests/models/random_scripts.hpp"
#include "tests/models/random_workload.hpp"

namespace wafersim {
namespace {

class Neighbors {
 public:
  Neighbors(std::uint64_t seed, bool trains) : choose_(seed) {
    choose_machine(choose_, rig_.config);
    if (FabricConfig& fabric = rig_.config.fabric; undisturbed_ && !choose_.one_in(8)) {
      // Pipes need queues that can run at full rate.
      fabric.credit_delay = 1_cycles;
      fabric.buffer_depth += 5;
    }
    rig_.config.engine.trains = trains;
    rig_.observation.statistics = choose_.one_in(8);
    // A burst is cut short only where flows meet, so these are dense.
    size_ = undisturbed_ ? Size{5, choose_.in(1, 2)} : Size{choose_.in(2, 5), choose_.in(1, 4)};
    Wafer& wafer = rig_.build(size_);
    if (const int side = choose_.in(0, 3); trains && side > 0) {
      wafer.always_run_in_blocks(side);
    }
    taken_.resize(static_cast<std::size_t>(size_.area()));
    scripts_.emplace(
        choose_, rig_,
        Scripts::Plan{.first_phase = course_ == Course::kColumnThenRow ? 0U : 1U,
                      .begin = [this](Pe& pe, std::size_t phase) { promise(pe, phase); },
                      .unblocks_at = course_ == Course::kFree ? Scripts::kSequences
                                                              : choose_.among({0, 0, 1, 4}),
                      .waiting_odds = undisturbed_ ? 8 : 1,
                      .longest = undisturbed_ ? choose_.among({12, 12, 30, 200}) : 90,
                      .most_work = choose_.among({8, 60})});
    // Higher colors would have the ids of tasks.
    for (int color = undisturbed_ ? 17 : choose_.in(1, 14); color-- > 0;) {
      add_flow(static_cast<Color>(color));
    }
  }

  std::string run() { return scripts_->run(course_ == Course::kFree); }

 private:
  // What the PEs promise.
  enum class Course : std::uint8_t { kFree, kRow, kColumnThenRow };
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
    [[nodiscard]] std::optional<Scripts::Rewrite> rewrite(Route route) const {
      return undisturbed ? std::nullopt : std::optional{Scripts::Rewrite{color, route}};
    }
  };

  void promise(Pe& pe, std::size_t phase) const {
    if (phase == 0) {
      pe.promise_to_stay_in_column();
    } else if (undisturbed_) {
      pe.promise_to_talk_to_row_neighbors();
    } else if (course_ != Course::kFree) {
      pe.promise_to_stay_in_row();
    }
  }

  Port any_direction(std::size_t phase) {
    const bool in_row = course_ == Course::kFree ? !choose_.one_in(3) : phase == 1;
    return in_row ? choose_.among({Port::kEast, Port::kWest})
                  : choose_.among({Port::kSouth, Port::kNorth});
  }

  // A queue that is in use takes these words after the others, and so changes its color.
  void add_sends(const Flow& flow, int words) {
    const auto queue = static_cast<QueueId>(choose_.in(1, 3));
    scripts_->add_sends(flow.from, flow.phase, flow.move,
                        {.color = flow.color,
                         .queue = queue,
                         .extent = words,
                         .index = choose_.among<std::uint16_t>({0, 0, 0, 7})},
                        flow.rewrite(flow.out()));
    std::deque<Scripts::Piece>& pieces = scripts_->sequence(flow.from, flow.phase, queue).pieces;
    if (!flow.undisturbed && choose_.one_in(4)) {
      const FabricOut control{.color = flow.color, .queue = queue, .extent = 1, .control = true};
      pieces.insert(
          pieces.begin() + choose_.in(0, static_cast<int>(pieces.size())),
          Scripts::Piece{{Op::kMov32, control, Scalar{ControlWord::commands({}).word()}}});
    }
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
    PortSet& taken = taken_[size_.index(flow.from)];
    if (!size_.contains(to) || (flow.undisturbed && taken.has(flow.port))) {
      return;
    }
    if (flow.undisturbed || (two_phases && phase == 1)) {
      if (!scripts_->sequence(to, phase, in_queue).pieces.empty()) {
        return;
      }
      rig_.program(to).bind_input_queue(in_queue, color);
    }
    taken.add(flow.port);
    rig_.wafer().set_route(flow.from, color, flow.out());
    rig_.wafer().set_route(to, color, flow.in());
    if (to != next) {
      rig_.wafer().set_route(next, color, {{opposite(flow.port)}, {flow.port}});
    }

    const int words = choose_.in(1, Scripts::kMostWords);
    const int second_half = !flow.undisturbed && choose_.one_in(8) ? words / 2 : 0;
    add_sends(flow, words - second_half);
    add_sends(flow, second_half);

    // Strips end differently after a fault or a hang.
    const int unmatched = course_ == Course::kFree && choose_.one_in(20) ? choose_.in(-20, 1) : 0;
    scripts_->add_receives(to, phase, flow.move,
                           {color, in_queue, std::min(words + unmatched, Scripts::kMostWords)},
                           flow.rewrite(flow.in()));
  }

  Chooser choose_;
  Course course_ =
      choose_.among({Course::kFree, Course::kFree, Course::kRow, Course::kColumnThenRow});
  // Whether the promise for the row is to talk to neighbors.
  bool undisturbed_ = course_ != Course::kFree && !choose_.one_in(3);
  Rig rig_;
  Size size_;
  // By tile: the links that its flows leave by.
  std::vector<PortSet> taken_;
  std::optional<Scripts> scripts_;
};

}  // namespace

std::string run_random_neighbors(std::uint64_t seed, bool trains) {
  return Neighbors(seed, trains).run();
}

}  // namespace wafersim

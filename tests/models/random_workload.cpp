#include "tests/models/random_workload.hpp"

#include <fmt/format.h>

#include <deque>

#include "tests/models/observed.hpp"
#include "tests/models/random_choices.hpp"
#include "tests/models/random_routes.hpp"
#include "tests/rig.hpp"

namespace wafersim {
namespace {

constexpr int kLongestStream = 400;
constexpr Color kStreamIn{19};
constexpr Color kStreamOut{20};

// A sequence of operations on one queue, each started when the one before completes.
struct Strand {
  struct Piece {
    Instruction instruction;
    Cycles delay;
    bool synchronous;
  };
  std::vector<Piece> pieces;
  std::size_t next = 0;
  Priority priority = Priority::kLow;
  std::optional<MicrothreadId> microthread;
};

struct Tile {
  Array<Word> input;
  Array<Word> output;
  Array<Word> host_data;
  int next_queue = 1;
  std::vector<TaskId> first_tasks;
  std::string log;
};

class Workload {
 public:
  Workload(std::uint64_t seed, bool trains) : choose_(seed) {
    choose_machine(choose_, rig_.config);
    rig_.config.engine.trains = trains;
    rig_.observation.statistics = choose_.one_in(2);
    if (choose_.one_in(8)) {
      rig_.observation.trace = TraceWindow{.origin = {1, 0}, .size = {2, 2}, .from = {}};
    }
    size_ = choose_.one_in(4) ? Size{choose_.in(6, 18), choose_.in(1, 3)}
                              : Size{choose_.in(1, 6), choose_.in(1, 5)};
    Wafer& wafer = rig_.build(size_);
    if (const int side = choose_.in(1, 4); trains) {
      wafer.always_run_in_blocks(side);
    }
    tiles_.resize(static_cast<std::size_t>(size_.area()));
    for_each_coord(size_, [&](Coord at) { add_tile(at); });
    for (int count = calm_ ? choose_.in(1, 2) : choose_.in(1, 4); count > 0; --count) {
      add_pipeline();
    }
    if (!calm_ && choose_.one_in(2)) {
      add_host_streams();
    }
  }

  std::string run() {
    const RunOutcome outcome = rig_.run_host([&](Runtime& runtime) { drive(runtime); });
    std::string text = observed(outcome, rig_.wafer()) + host_log_;
    for_each_coord(size_, [&](Coord at) {
      text += fmt::format("({}, {}) {} {} {}\n", at.x, at.y, tile(at).log,
                          digest(rig_.contents(at, tile(at).output)),
                          digest(rig_.contents(at, tile(at).host_data)));
    });
    return text;
  }

 private:
  Tile& tile(Coord at) { return tiles_[size_.index(at)]; }
  void log(Pe& pe, std::string_view what, Word value = 0) {
    tile(pe.at()).log += fmt::format("{}{}@{} ", what, value, pe.true_time().count());
  }
  Coord any_tile() { return {choose_.in(0, size_.width - 1), choose_.in(0, size_.height - 1)}; }
  std::optional<QueueId> take_queue(Coord at) {
    int& next = tile(at).next_queue;
    return next <= 5 ? std::optional{static_cast<QueueId>(next++)} : std::nullopt;
  }

  void add_tile(Coord at) {
    Program& program = rig_.program(at);
    tile(at).input = program.allocate<Word>("input", kLongestStream);
    tile(at).output = program.allocate<Word>("output", kLongestStream);
    tile(at).host_data = program.allocate<Word>("host_data", kLongestStream);
    program.export_array("data", tile(at).host_data);
    const Cycles busy{choose_.one_in(4) ? choose_.in(1, 900) : 0};
    program.export_function("go", [this, busy](Pe& pe) -> Task {
      std::ranges::copy(counting(kLongestStream, to_word(static_cast<float>(pe.at().x + 1))),
                        pe.edit(tile(pe.at()).input).begin());
      for (const TaskId task : tile(pe.at()).first_tasks) {
        pe.activate(task);
      }
      pe.unblock_cmd_stream();
      co_await pe.spend(busy);
    });
    // Looks at memory in the middle of whatever copy is under way.
    program.export_function("peek", [this](Pe& pe) -> Task {
      log(pe, "peek", static_cast<Word>(digest(pe.view(tile(pe.at()).output))));
      pe.unblock_cmd_stream();
      return {};
    });
    program.bind_control_task(kRandomControlTask, [this](Pe& pe, Word argument) -> Task {
      log(pe, "control", argument);
      return {};
    });
  }

  // Cuts `words` into a few operations, each made by `make(first, count)`.
  template <class Make>
  Strand& add_strand(Coord at, TaskId task, int words, Make make) {
    Strand& strand = strands_.emplace_back();
    strand.priority = choose_.among({Priority::kLow, Priority::kLow, Priority::kHigh});
    const Cycles work{choose_.one_in(3) ? choose_.in(1, 3) : 0};
    for (int first = 0; first < words;) {
      const int count = choose_.one_in(3) ? choose_.in(1, words - first) : words - first;
      Instruction instruction = make(first, count);
      instruction.work = work;
      strand.pieces.push_back(
          {instruction, Cycles{choose_.one_in(3) ? choose_.in(1, 200) : 0}, choose_.one_in(12)});
      first += count;
    }
    tile(at).first_tasks.push_back(task);
    rig_.program(at).bind_local_task(task, [this, &strand, task](Pe& pe) -> Task {
      log(pe, "task", static_cast<Word>(digest(pe.view(tile(pe.at()).host_data))));
      if (strand.next == strand.pieces.size()) {
        co_return;
      }
      const Strand::Piece& piece = strand.pieces[strand.next++];
      co_await pe.spend(piece.delay);
      if (piece.synchronous && !strand.microthread) {
        co_await pe.run(piece.instruction);
        pe.activate(task);
      } else {
        pe.start(
            piece.instruction,
            {.activate = task, .microthread = strand.microthread, .priority = strand.priority});
      }
    });
    return strand;
  }
  static TaskId strand_task(QueueId queue) {
    constexpr std::array<std::uint8_t, 6> kIds{0, 24, 25, 26, 17, 18};
    return TaskId{kIds[number(queue)]};
  }

  void add_pipeline() {
    const Coord at = any_tile();
    const int words = choose_.one_in(5) ? choose_.in(1, 40) : choose_.in(40, kLongestStream);
    if (const auto queue = take_queue(at)) {
      add_sender(at, *queue, words, [&](FabricOut out, int first, int count) {
        return Instruction{Op::kMov32, out, tile(at).input.dsd(first, count)};
      });
    }
  }

  using MakeSend = std::function<Instruction(FabricOut, int, int)>;

  void add_sender(Coord at, QueueId queue, int words, const MakeSend& make) {
    if (next_color_ >= 16) {
      return;
    }
    const auto color = static_cast<Color>(next_color_);
    next_color_ += 2;
    const RandomTree tree = lay_random_tree(choose_, rig_, at, color);
    Strand& strand = add_strand(at, strand_task(queue), words, [&](int first, int count) {
      return make(FabricOut{color, queue, count}, first, count);
    });
    if (tree.control) {
      const FabricOut out{.color = color, .queue = queue, .extent = 1, .control = true};
      const auto place =
          strand.pieces.begin() + choose_.in(0, static_cast<int>(strand.pieces.size()));
      strand.pieces.insert(place, {{Op::kMov32, out, Scalar{tree.control->word()}}, {}, false});
    }
    for (const RandomTree::Sink& sink : tree.sinks) {
      add_receiver(sink, words);
    }
  }

  void add_receiver(const RandomTree::Sink& sink, int words) {
    const Coord at = sink.at;
    const auto queue = take_queue(at);
    const auto in = [&](int count) { return FabricIn{sink.color, *queue, count}; };
    const int kind = calm_ ? choose_.among({1, 9}) : choose_.in(0, 9);
    if (!queue || sink.irregular || kind == 0) {
      const Cycles work{choose_.in(0, 3)};
      rig_.program(at).bind_data_task(sink.color, {}, [this, work](Pe& pe, Word word) -> Task {
        Word& sum = pe.edit(tile(pe.at()).output)[0];
        sum = static_cast<Word>(mix(sum + word + static_cast<Word>(pe.true_time().count())));
        co_await pe.spend(work);
      });
    } else if (kind <= 4 && next_color_ < 16) {
      add_sender(at, *queue, words, [&](FabricOut out, int first, int count) {
        return Instruction{Op::kFadds, out, in(count), tile(at).input.dsd(first, count)};
      });
    } else if (const auto second = kind == 5 ? take_queue(at) : std::nullopt) {
      Program& program = rig_.program(at);
      const Fifo fifo = program.allocate_fifo(program.allocate<Word>("fifo", choose_.in(1, 50)));
      add_strand(at, strand_task(*queue), words, [&](int, int count) {
        return Instruction{Op::kMov32, fifo, in(count)};
      }).microthread = static_cast<MicrothreadId>(*queue);
      add_strand(at, strand_task(*second), words, [&](int first, int count) {
        return Instruction{Op::kMov32, tile(at).output.dsd(first, count), fifo};
      }).microthread = static_cast<MicrothreadId>(*second);
    } else {
      const auto stride = static_cast<std::int8_t>(choose_.one_in(5) ? 0 : 1);
      add_strand(at, strand_task(*queue), words, [&](int first, int count) {
        const MemoryDsd sum = tile(at).output.dsd(first, count, stride);
        return Instruction{Op::kFadds, sum, in(count), sum};
      });
    }
  }

  Roi any_region() {
    const Coord origin = choose_.one_in(2) ? Coord{} : any_tile();
    return {origin,
            {choose_.in(1, size_.width - origin.x), choose_.in(1, size_.height - origin.y)}};
  }

  void add_host_streams() {
    const Roi roi = any_region();
    bool room = true;
    const auto each_pe = [&](auto visit) {
      for_each_coord(roi.size,
                     [&](Coord i) { visit(Coord{roi.origin.x + i.x, roi.origin.y + i.y}); });
    };
    each_pe([&](Coord at) { room = room && tile(at).next_queue <= 4; });
    if (!room) {
      return;
    }
    rig_.wafer().add_stream(CommandKind::kH2d, kStreamIn);
    rig_.wafer().add_stream(CommandKind::kD2h, kStreamOut);
    stream_roi_ = roi;
    stream_words_ = choose_.in(1, 120);
    each_pe([&](Coord at) {
      const QueueId in = *take_queue(at);
      const QueueId out = *take_queue(at);
      const auto asynchronous = [](Strand& strand, QueueId queue) {
        strand.microthread = static_cast<MicrothreadId>(queue);
      };
      asynchronous(add_strand(at, strand_task(in), stream_words_,
                              [&](int first, int count) {
                                return Instruction{Op::kMov32, tile(at).output.dsd(first, count),
                                                   FabricIn{kStreamIn, in, count}};
                              }),
                   in);
      asynchronous(add_strand(at, strand_task(out), stream_words_,
                              [&](int first, int count) {
                                return Instruction{Op::kMov32, FabricOut{kStreamOut, out, count},
                                                   tile(at).input.dsd(first, count)};
                              }),
                   out);
    });
  }

  CopyOptions any_options() {
    return {.order = choose_.among({Order::kRowMajor, Order::kColMajor}),
            .data_type = choose_.one_in(5) ? DataType::k16Bit : DataType::k32Bit,
            .nonblock = !choose_.one_in(4)};
  }

  Tensor any_tensor(std::int64_t size) {
    return Tensor(counting(static_cast<int>(size), static_cast<Word>(choose_.in(1, 1 << 30))));
  }

  void copy_something(Runtime& runtime) {
    const SymbolId data = runtime.get_id("data");
    const Roi roi = any_region();
    const int length = choose_.one_in(3) ? choose_.in(1, 4) : choose_.in(1, 150);
    const CopyOptions options = any_options();
    const Size size = roi.size;
    switch (choose_.in(0, 8)) {
      case 0:
        runtime.memcpy_h2d_rowbcast(data, any_tensor(std::int64_t{size.height} * length), roi,
                                    length, options);
        break;
      case 1:
        runtime.memcpy_h2d_colbcast(data, any_tensor(std::int64_t{size.width} * length), roi,
                                    length, options);
        break;
      case 2:
        runtime.memcpy_h2d_stride(
            data, any_tensor(ceil_div(size.width, 2) * ceil_div(size.height, 2) * length), roi,
            length, {2, 2}, options);
        break;
      case 3:
        runtime.launch("peek", {}, {.nonblock = options.nonblock});
        break;
      case 4:
      case 5:
        runtime.memcpy_h2d(data, any_tensor(size.area() * length), roi, length, options);
        break;
      default:
        runtime.memcpy_d2h(results_.emplace_back(size.area() * length), data, roi, length, options);
    }
  }

  void drive(Runtime& runtime) {
    const auto copy_a_few = [&] {
      for (int count = choose_.in(0, 3); count > 0; --count) {
        copy_something(runtime);
      }
    };
    copy_a_few();
    runtime.launch("go", {}, {.nonblock = true});
    copy_a_few();
    if (stream_words_ > 0) {
      const std::int64_t size = stream_roi_.size.area() * stream_words_;
      runtime.memcpy_h2d(kStreamIn, any_tensor(size), stream_roi_, stream_words_, any_options());
      copy_a_few();
      runtime.memcpy_d2h(results_.emplace_back(size), kStreamOut, stream_roi_, stream_words_,
                         any_options());
    }
    runtime.sleep(Seconds{20e-6});
    runtime.launch("peek");
    runtime.memcpy_d2h(results_.emplace_back(size_.area()), runtime.get_id("data"),
                       runtime.whole_rectangle(), 1);
    for (const Tensor& result : results_) {
      host_log_ += fmt::format("{} ", digest(result.words()));
    }
  }

  Chooser choose_;
  // With less going on, leases live long enough to be disturbed in every phase.
  bool calm_ = choose_.one_in(2);
  Rig rig_;
  Size size_;
  std::vector<Tile> tiles_;
  std::deque<Strand> strands_;
  int next_color_ = 0;
  Roi stream_roi_;
  int stream_words_ = 0;
  std::vector<Tensor> results_;
  std::string host_log_;
};

}  // namespace

std::string run_random_workload(std::uint64_t seed, bool trains) {
  return Workload(seed, trains).run();
}

}  // namespace wafersim

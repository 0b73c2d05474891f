// Several words of a transfer in one step, which PEs that talk only to their neighbors can move.
#include <fmt/core.h>

#include "tests/child_process.hpp"
#include "tests/rig.hpp"

namespace wafersim {
namespace {

constexpr Color kWaiting{0};
constexpr Color kRival{1};
constexpr TaskId kEnded{25};
constexpr int kOwnWords = 16;
constexpr int kRivalWords = 30;
// By then every pipe that can be is full.
constexpr Cycles kStart{100};

// Returns once the wafer relies on the promise. Writing an unused route keeps it from running
// ahead.
Task promise(Pe& pe) {
  pe.promise_to_talk_to_row_neighbors();
  pe.charge(1000_cycles);
  co_await pe.set_color_config(Color{9}, {});
}

struct Meeting {
  // Whether the rival is a send to the east neighbor, or a receive from it.
  bool rival_sends = false;
  // How much later than kStart that neighbor takes its part.
  Cycles offset;
  bool trains = true;
};

// The middle one of three PEs takes words that wait for it, while another of its threads waits for
// the east neighbor. Returns the steps taken, and then when each transfer ended.
std::string meet(const Meeting& meeting) {
  Rig rig;
  rig.config.engine.trains = meeting.trains;
  Wafer& wafer = rig.build({3, 1});
  wafer.always_run_in_blocks(1);
  rig.route_along_row(kWaiting, 0, 1);
  rig.route_along_row(kRival, meeting.rival_sends ? 1 : 2, meeting.rival_sends ? 2 : 1);
  const auto transfer = [&](int x, bool sends, Color color, int words) {
    const auto queue = static_cast<QueueId>(2 + number(color));
    Program& program = rig.program({x, 0});
    const MemoryDsd buffer = program.allocate<Word>(std::to_string(number(color)), words).dsd();
    if (sends) {
      return Instruction{Op::kMov32, FabricOut{color, queue, words}, buffer};
    }
    program.bind_input_queue(queue, color);
    return Instruction{Op::kMov32, buffer, FabricIn{color, queue, words}};
  };
  const auto run_at = [&](int x, Cycles start, const Instruction& instruction) {
    rig.program({x, 0}).bind_local_task(kEnded, [](Pe& pe) -> Task {
      pe.unblock_cmd_stream();
      return {};
    });
    rig.program({x, 0}).export_function("go", [=](Pe& pe) -> Task {
      co_await promise(pe);
      co_await pe.spend(start);
      pe.start(instruction, {.activate = kEnded});
    });
  };
  run_at(0, {}, transfer(0, true, kWaiting, kOwnWords));
  run_at(2, kStart + meeting.offset, transfer(2, !meeting.rival_sends, kRival, kRivalWords));

  const Instruction rival = transfer(1, meeting.rival_sends, kRival, kRivalWords);
  const Instruction own = transfer(1, false, kWaiting, kOwnWords);
  std::string ends;
  Program& middle = rig.program({1, 0});
  middle.bind_local_task(kEnded, [&](Pe& pe) -> Task {
    if (!ends.empty()) {
      pe.unblock_cmd_stream();
    }
    ends += fmt::format(" {}", pe.true_time().count());
    return {};
  });
  middle.export_function("go", [&](Pe& pe) -> Task {
    co_await promise(pe);
    pe.start(rival, {.activate = kEnded, .priority = Priority::kHigh});
    co_await pe.spend(kStart);
    pe.start(own, {.activate = kEnded, .priority = Priority::kMedium});
  });

  const RunOutcome outcome = rig.run_host([](Runtime& runtime) { runtime.launch("go"); });
  if (outcome.status != Status::kOk) {
    throw Fault(outcome.message);
  }
  return fmt::format("{}{} {}", wafer.steps(), ends, outcome.cycles.count());
}

std::string times_of(const Meeting& meeting) {
  const std::string text = in_child_process([&] { return meet(meeting); });
  return text.substr(text.find(' '));
}

TEST(Burst, GivesWayToARivalInTheCycleInWhichSteppingWould) {
  for (const bool rival_sends : {false, true}) {
    for (Cycles offset{-20}; offset <= 20_cycles; offset += 1_cycles) {
      EXPECT_EQ(times_of({rival_sends, offset, true}), times_of({rival_sends, offset, false}))
          << rival_sends << ' ' << offset.count();
    }
  }
}

TEST(Burst, TakesFewerStepsThanWords) {
  const std::string text = in_child_process([] { return meet({.offset = 100_cycles}); });
  EXPECT_LT(std::stoi(text), 2 * (kOwnWords + kRivalWords));
}

}  // namespace
}  // namespace wafersim

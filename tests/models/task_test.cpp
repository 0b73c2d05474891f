#include "tests/models/probes.hpp"

namespace wafersim {
namespace {

using enum Port;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Coord kOnly{0, 0};
constexpr Color kLoop{3};

struct Tasks : testing::Test {
  Program& build(std::string_view machine = "wse2-sim") {
    rig = Rig(machine);
    rig.build({1, 1}).set_route(kOnly, kLoop, {{kRamp}, {kRamp}});
    return rig.program(kOnly);
  }
  // A task that notes its id, and activates itself until it has run `times` times.
  void bind(std::uint8_t id, int times = 1) {
    rig.program(kOnly).bind_local_task(TaskId{id}, [this, id, times](Pe& pe) -> Task {
      order.push_back(id);
      starts.push_back(pe.true_time().count());
      if (std::ranges::count(order, id) < times) {
        pe.activate(TaskId{id});
      }
      return {};
    });
  }

  Rig rig;
  std::vector<int> order;
  std::vector<std::int64_t> starts;
};

TEST_F(Tasks, TakeTurnsInAscendingOrderSoThatNoneStarves) {
  Program& program = build();
  for (const std::uint8_t id : {12, 25, 11}) {
    bind(id, 2);
    program.activate(TaskId{id});
  }
  rig.run_tiles();
  EXPECT_THAT(order, ElementsAre(11, 12, 25, 11, 12, 25));
  EXPECT_EQ(starts, every(1, 1, 6));
}

TEST_F(Tasks, OfHighPriorityGoFirst) {
  Program& program = build();
  for (const std::uint8_t id : {11, 12}) {
    bind(id, 2);
    program.activate(TaskId{id});
  }
  program.set_high_priority(TaskId{12});
  rig.run_tiles();
  EXPECT_THAT(order, ElementsAre(12, 12, 11, 11));
}

TEST_F(Tasks, MergeActivationsAndWaitWhileBlocked) {
  build();
  bind(11);
  bind(12);
  rig.start_with(kOnly, [](Pe& pe) -> Task {
    pe.activate(TaskId{11});
    pe.activate(TaskId{11});
    pe.activate(TaskId{12});
    pe.block(TaskId{12});
    co_await pe.spend(10_cycles);
    pe.start({Op::kMov32, FabricOut{kLoop, QueueId{2}, 5}, Scalar{}}, {.unblock = TaskId{12}});
  });
  rig.run_tiles();
  EXPECT_THAT(order, ElementsAre(11, 12));
  // Task 11 takes cycle 11, and the send cycles 12 to 16.
  EXPECT_THAT(starts, ElementsAre(12, 18));
}

TEST_F(Tasks, ForDataBelongToTheirQueueOnWse3) {
  Program& program = build("wse3-sim");
  Arrivals got;
  listen(rig, kOnly, kLoop, got, QueueId{5});
  program.block(TaskId{5});
  rig.start_with(kOnly, [](Pe& pe) -> Task {
    co_await pe.run({Op::kMov32, FabricOut{kLoop, QueueId{2}, 3}, Scalar{8}});
    co_await pe.spend(50_cycles);
    pe.unblock(TaskId{5});
  });
  rig.run_tiles();
  EXPECT_EQ(got.cycles, every(1, 1 + 3 + 50, 3));
}

TEST_F(Tasks, ForControlWaitWhileTheirColorIsBlocked) {
  Program& program = build();
  program.bind_input_queue(QueueId{2}, kLoop);
  program.bind_control_task(TaskId{41}, [&](Pe&, Word argument) -> Task {
    order.push_back(static_cast<int>(argument));
    return {};
  });
  Script().control(kLoop, ControlWord::task(41, 5)).run_on(rig, kOnly);
  rig.run_tiles();
  EXPECT_THAT(order, testing::IsEmpty());
}

TEST_F(Tasks, DoNotRunDuringASynchronousOperation) {
  Program& program = build();
  const auto word = program.allocate<Word>("word", 1);
  bind(11);
  rig.start_with(kOnly, [word](Pe& pe) -> Task {
    pe.activate(TaskId{11});
    pe.start({Op::kMov32, FabricOut{kLoop, QueueId{2}, 1}, Scalar{}});
    co_await pe.run({Op::kMov32, word.dsd(), FabricIn{kLoop, QueueId{3}, 1}});
  });
  rig.run_tiles();
  EXPECT_THAT(starts, ElementsAre(first_arrival(0) + 1 + 1));
}

// Sends 6 words while the main thread computes for 20 cycles.
struct SharedDatapath : Tasks {
  void run(Priority priority) {
    build();
    rig.wafer().router(kOnly).configure(Color{4}, {{{kRamp}, {}}});
    bind(11);
    rig.start_with(kOnly, [&, priority](Pe& pe) -> Task {
      pe.start({Op::kMov32, FabricOut{Color{4}, QueueId{2}, 6}, Scalar{}},
               {.activate = TaskId{11}, .priority = priority});
      co_await pe.spend(20_cycles);
      computed = pe.true_time();
    });
    rig.run_tiles();
  }
  Cycles computed;
};

TEST_F(SharedDatapath, MakesALowPriorityMicrothreadWaitForTheMainThread) {
  run(Priority::kLow);
  EXPECT_EQ(computed, Cycles{1 + 20});
  EXPECT_THAT(starts, ElementsAre(1 + 20 + 6 + 1));
}

TEST_F(SharedDatapath, MakesTheMainThreadWaitForAHighPriorityMicrothread) {
  run(Priority::kHigh);
  EXPECT_EQ(computed, Cycles{1 + 6 + 20});
}

TEST(Microthreads, OfEqualPriorityTakeTurns) {
  Rig rig;
  Wafer& wafer = rig.build({3, 1});
  std::array<Arrivals, 2> got;
  rig.route_along_row(Color{0}, 1, 0);
  rig.route_along_row(Color{1}, 1, 2);
  listen(rig, {0, 0}, Color{0}, got[0]);
  listen(rig, {2, 0}, Color{1}, got[1]);
  rig.start_with({1, 0}, [](Pe& pe) -> Task {
    pe.start({Op::kMov32, FabricOut{Color{0}, QueueId{2}, 50}, Scalar{}});
    pe.start({Op::kMov32, FabricOut{Color{1}, QueueId{3}, 50}, Scalar{}});
    return {};
  });
  rig.run_tiles();
  EXPECT_EQ(got[0].cycles, every(2, first_arrival(1), 50));
  EXPECT_EQ(got[1].cycles, every(2, first_arrival(1) + 1, 50));
  EXPECT_EQ(wafer.engine().wavelet_hops, 100);
}

TEST(Microthreads, ReceiveAddAndResendInFiveCyclesPlusTheHop) {
  Rig rig;
  rig.build({5, 1});
  for (int x = 1; x < 5; ++x) {
    rig.route_along_row(static_cast<Color>(x % 2), x - 1, x);
  }
  Script().send(Color{1}, std::vector(40, to_word(1))).run_on(rig, {0, 0});
  for (int x = 1; x < 4; ++x) {
    rig.start_with({x, 0}, [x](Pe& pe) -> Task {
      pe.start({Op::kFadds, FabricOut{static_cast<Color>((x + 1) % 2), QueueId{2}, 40},
                FabricIn{static_cast<Color>(x % 2), QueueId{2}, 40}, Scalar{to_word(2)}});
      return {};
    });
  }
  Arrivals got;
  listen(rig, {4, 0}, Color{0}, got);
  rig.run_tiles();
  EXPECT_EQ(got.words, std::vector(40, to_word(7)));
  EXPECT_EQ(got.cycles, every(1, first_arrival(1) + 6 + 6 + 6, 40));
}

TEST_F(Tasks, CanEndAReceiveOnAControlWavelet) {
  const auto got = build().allocate<Word>("got", 4);
  bind(11);
  bind(12);
  rig.start_with(kOnly, [got](Pe& pe) -> Task {
    pe.start({Op::kMov32, got.dsd(), FabricIn{kLoop, QueueId{3}, kEndless}},
             {.activate = TaskId{11}, .on_control = {{.activate = TaskId{12}}}});
    co_await pe.run({Op::kMov32, FabricOut{kLoop, QueueId{2}, 2}, Scalar{6}});
    co_await pe.run(
        {Op::kMov32, FabricOut{kLoop, QueueId{2}, 1, true}, Scalar{ControlWord::task(40).word()}});
  });
  rig.run_tiles();
  EXPECT_THAT(rig.contents(kOnly, got), ElementsAre(6, 6, 0, 0));
  EXPECT_THAT(order, ElementsAre(12));
}

TEST_F(Tasks, StampAnIndexOnSixteenBitElements) {
  build();
  Arrivals got;
  listen(rig, kOnly, kLoop, got);
  rig.start_with(kOnly, [](Pe& pe) -> Task {
    co_await pe.run({Op::kMov16, FabricOut{kLoop, QueueId{2}, 1}, Scalar{0x1234'5678}});
    co_await pe.run(
        {Op::kMov16, FabricOut{.color = kLoop, .queue = QueueId{2}, .index = 9}, Scalar{3}});
  });
  rig.run_tiles();
  EXPECT_THAT(got.words, ElementsAre(0x5678, 0x9'0003));
}

TEST_F(Tasks, StopSynchronouslyAtAnEmptyFifoAndHearOfTheNextPush) {
  Program& program = build();
  const auto got = program.allocate<Word>("got", 5);
  const Fifo fifo = program.allocate_fifo(program.allocate<Word>("ring", 3), TaskId{11});
  bind(11);
  std::vector<bool> completed;
  int left = 0;
  rig.start_with(kOnly, [&](Pe& pe) -> Task {
    pe.fifo(fifo).write_length = 4;
    completed.push_back(co_await pe.run({Op::kMov32, fifo, Scalar{7}}));
    pe.fifo(fifo).read_length = 5;
    completed.push_back(co_await pe.run({Op::kMov32, got.dsd(), fifo}));
    left = pe.fifo(fifo).read_length;
    completed.push_back(co_await pe.run({Op::kMov32, fifo, Scalar{8}}));
  });
  rig.run_tiles();
  EXPECT_THAT(completed, ElementsAre(false, false, true));
  EXPECT_EQ(left, 2);
  EXPECT_THAT(rig.contents(kOnly, got), ElementsAre(7, 7, 7, 0, 0));
  EXPECT_THAT(order, ElementsAre(11));
}

TEST(Counter, RunsAtTheClockButIsNotAlignedBetweenPes) {
  Rig rig;
  rig.build({2, 1});
  std::vector<Timestamp> readings;
  for (const int x : {0, 1}) {
    rig.start_with({x, 0}, [&](Pe& pe) -> Task {
      readings.push_back(pe.timestamp());
      pe.charge(100_cycles);
      readings.push_back(pe.timestamp());
      pe.enable_counter();
      pe.charge(7_cycles);
      pe.disable_counter();
      pe.charge(9_cycles);
      readings.push_back(pe.timestamp());
      return {};
    });
  }
  rig.run_tiles();
  EXPECT_EQ(readings[1] - readings[0], 100_cycles);
  EXPECT_EQ(readings[2].value, 7);
  EXPECT_NE(readings[3].value, readings[0].value);
  EXPECT_EQ(Timestamp{2} - Timestamp{Timestamp::kMask}, 3_cycles);
}

struct Misuse {
  const char* name;
  const char* machine;
  void (*act)(Pe&, Array<Word>);
  const char* message;
};

class Misuses : public Tasks, public testing::WithParamInterface<Misuse> {};

TEST_P(Misuses, AreReportedWithPeAndCycle) {
  const auto array = build(GetParam().machine).allocate<Word>("array", 4);
  rig.start_with(kOnly, [array](Pe& pe) -> Task {
    GetParam().act(pe, array);
    return {};
  });
  EXPECT_THAT(rig.fault(), testing::AllOf(testing::StartsWith("PE (0, 0), cycle 0: "),
                                          HasSubstr(GetParam().message)));
}

Instruction send_on(unsigned color, unsigned queue) {
  return {Op::kMov32, FabricOut{static_cast<Color>(color), static_cast<QueueId>(queue), 9},
          Scalar{}};
}
Instruction receive_on(unsigned queue, Array<Word> array) {
  return {Op::kMov32, array.dsd(), FabricIn{kLoop, static_cast<QueueId>(queue), 4}};
}

INSTANTIATE_TEST_SUITE_P(
    Rules, Misuses,
    testing::Values(
        Misuse{"ReservedColor", "cs2", [](Pe& pe, auto) { pe.start(send_on(23, 2)); },
               "color 23 is reserved"},
        Misuse{"ReservedMicrothread", "cs2", [](Pe& pe, auto) { pe.start(send_on(3, 0)); },
               "microthread 0 is reserved"},
        Misuse{"ReservedQueue", "cs3", [](Pe& pe, auto array) { pe.start(receive_on(1, array)); },
               "input queue 1 is reserved"},
        Misuse{"AbsentQueue", "cs2", [](Pe& pe, auto) { pe.start(send_on(3, 6)); },
               "output queue 6 does not exist"},
        Misuse{"SharedMicrothread", "cs2",
               [](Pe& pe, auto array) {
                 pe.start(send_on(3, 2));
                 pe.start(receive_on(2, array));
               },
               "two operations on microthread 2"},
        Misuse{"SharedQueue", "cs3",
               [](Pe& pe, auto) {
                 pe.start(send_on(3, 2));
                 pe.start(send_on(3, 2), {.microthread = MicrothreadId{5}});
               },
               "needs output queue 2"},
        Misuse{"FreeMicrothread", "cs2",
               [](Pe& pe, auto) { pe.start(send_on(3, 2), {.microthread = MicrothreadId{5}}); },
               "lacks (pe.free_microthreads)"},
        Misuse{"TwoFabricInputs", "cs3",
               [](Pe& pe, auto array) {
                 pe.start({Op::kFadds, array.dsd(), FabricIn{kLoop, QueueId{2}, 4},
                           FabricIn{Color{4}, QueueId{3}, 4}});
               },
               "lacks (pe.fabric_inputs)"},
        Misuse{"VectorOutOfBounds", "cs2",
               [](Pe& pe, auto array) { pe.compute({Op::kMov32, array.dsd(1, 4), Scalar{}}); },
               "element 3 of mov32 is out of bounds: byte 16 of array array"},
        Misuse{"ScalarOutOfBounds", "cs2", [](Pe& pe, auto array) { pe.store(array, 4, 0); },
               "element 4 of array array is out of bounds"},
        Misuse{
            "ReservedRegister", "cs2",
            [](Pe& pe, auto array) { pe.load_register({Register::File::kDest, 0}, array.dsd()); },
            "dest register 0 is reserved"},
        Misuse{"UnboundTask", "cs2", [](Pe& pe, auto) { pe.activate(TaskId{9}); },
               "task id 9 is activated, but is no local task"}),
    [](const auto& misuse) { return misuse.param.name; });

TEST(Program, ObjectsToReservedIdsAndTooMuchMemory) {
  const Config config = preset_config("cs3");
  const auto objection = [&](auto build) {
    SymbolTable symbols;
    Program program(config, symbols);
    build(program);
    return program.objection().value_or("none");
  };
  const auto local = [](unsigned id) {
    return [id](Program& program) { program.bind_local_task(static_cast<TaskId>(id), {}); };
  };
  EXPECT_EQ(objection(local(8)), "none");
  EXPECT_THAT(objection(local(7)), HasSubstr("has 8 to 30"));
  EXPECT_THAT(objection(local(27)), HasSubstr("task id 27 is reserved"));
  EXPECT_THAT(objection([](Program& p) { p.bind_control_task(TaskId{35}, {}); }),
              HasSubstr("reserved"));
  EXPECT_THAT(objection([](Program& p) { p.bind_data_task(kLoop, {}, {}); }),
              HasSubstr("(pe.data_tasks)"));
  EXPECT_EQ(objection([](Program& p) { p.allocate<Word>("all", 12'288); }), "none");
  EXPECT_THAT(objection([](Program& p) { p.allocate<Word>("big", 12'289); }),
              HasSubstr("array big of 49156 bytes ends at byte 49156, but a PE has 49152"));
}

}  // namespace
}  // namespace wafersim

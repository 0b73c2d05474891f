// The promises by which rows or columns are run apart, or wavelets flow. The random workloads keep
// them.
#include "models/fabric/control.hpp"
#include "tests/models/probes.hpp"

namespace wafersim {
namespace {

// Every PE of a 2 x 2 wafer makes a promise, after PE (0, 0) has done `first` if that is given.
// Much later PE `doer` does `deed`.
std::string message_after(const std::function<void(Pe&)>& promise, const LocalTask& deed,
                          Coord doer = {}, const LocalTask& first = {}) {
  Rig rig;
  Wafer& wafer = rig.build({2, 2});
  wafer.always_run_in_blocks(1);
  wafer.set_route({0, 0}, Color{0}, {{Port::kRamp}, {Port::kEast}});
  wafer.set_route({0, 0}, Color{1}, {{Port::kRamp}, {Port::kSouth}});
  wafer.set_route({0, 0}, Color{3}, {{Port::kEast}, {Port::kRamp}});
  wafer.set_route({0, 0}, Color{4}, {{Port::kRamp}, {Port::kEast}});
  wafer.set_route({1, 0}, Color{4}, {{Port::kWest}, {Port::kRamp}});
  rig.program({1, 0}).bind_input_queue(QueueId{3}, Color{4});
  for_each_coord(wafer.size(), [&](Coord at) {
    rig.program(at).export_function("go", [&](Pe& pe) -> Task {
      if (first && pe.at() == Coord{}) {
        co_await first(pe);
      }
      promise(pe);
      // No task runs this far ahead.
      co_await pe.spend(Cycles{1 << 21});
      if (pe.at() == doer) {
        co_await deed(pe);
      }
    });
  });
  return rig.run_host([](Runtime& runtime) { runtime.launch("go"); }).message;
}

LocalTask send_one_word(Color color) {
  return [color](Pe& pe) -> Task {
    co_await pe.run({Op::kMov32, FabricOut{color, QueueId{2}, 1}, Scalar{}});
  };
}

LocalTask tear_down(Color color) {
  return [color](Pe& pe) -> Task {
    const FabricOut out{.color = color, .queue = QueueId{2}, .extent = 1, .control = true};
    const Scalar command{ControlWord::commands({{Opcode::kTeardown}}).word()};
    co_await pe.run({Op::kMov32, out, command});
  };
}

LocalTask rewrite(Color color) {
  return [color](Pe& pe) { return pe.set_color_config(color, {}); };
}

TEST(Promise, ToStayInTheRowIsBrokenBySendingSouth) {
  EXPECT_THAT(message_after(&Pe::promise_to_stay_in_row, send_one_word(Color{1})),
              testing::HasSubstr("SOUTH, although every PE has promised to stay in its row"));
}

TEST(Promise, ToTalkToNeighborsIsBrokenByRewritingARouteInUse) {
  const auto use_and_rewrite = [](Pe& pe) -> Task {
    co_await pe.run({Op::kMov32, FabricOut{Color{4}, QueueId{2}, 1}, Scalar{}});
    co_await pe.set_color_config(Color{4}, {});
  };
  EXPECT_THAT(message_after(&Pe::promise_to_talk_to_row_neighbors, use_and_rewrite),
              testing::HasSubstr("color 4 shares a link, changes its route or carries a control"));
}

TEST(Promise, ToTalkToNeighborsIsBrokenByAControlWavelet) {
  EXPECT_THAT(message_after(&Pe::promise_to_talk_to_row_neighbors, tear_down(Color{4})),
              testing::HasSubstr("color 4 shares a link, changes its route or carries a control"));
}

TEST(Promise, ToTalkToNeighborsIsBrokenByATeardownStillOnItsWay) {
  // They fill the input queue and the lane before it.
  constexpr int kWords = 10;
  const auto jam = [](Pe& pe) -> Task {
    co_await pe.run({Op::kMov32, FabricOut{Color{4}, QueueId{2}, kWords}, Scalar{}});
    const LocalTask last = tear_down(Color{4});
    co_await last(pe);
  };
  const auto drain = [](Pe& pe) -> Task {
    co_await pe.run(
        {Op::kMov32, FabricOut{Color{5}, QueueId{2}, 1}, FabricIn{Color{4}, QueueId{3}, 1}});
  };
  EXPECT_THAT(
      message_after(&Pe::promise_to_talk_to_row_neighbors, drain, {1, 0}, jam),
      testing::AllOf(testing::HasSubstr("PE (1, 0)"), testing::HasSubstr("color 4 shares a link")));
}

TEST(Promise, ToLeaveTheRowAloneIsBrokenByEndingTheLaunchWithAnOperationLive) {
  const auto leave = [](Pe& pe) -> Task {
    pe.start({Op::kMov32, FabricOut{Color{4}, QueueId{2}, 1}, Scalar{}});
    pe.unblock_cmd_stream();
    return {};
  };
  EXPECT_THAT(message_after(&Pe::promise_to_leave_the_row_alone, leave),
              testing::HasSubstr("unblocks the command stream with an operation live"));
}

TEST(Promise, ToShareNoLinkIsBrokenByASecondColor) {
  const auto send_both = [](Pe& pe) -> Task {
    co_await pe.run({Op::kMov32, FabricOut{Color{4}, QueueId{2}, 1}, Scalar{}});
    co_await pe.run({Op::kMov32, FabricOut{Color{0}, QueueId{3}, 1}, Scalar{}});
  };
  EXPECT_THAT(message_after(&Pe::promise_to_share_no_link, send_both),
              testing::HasSubstr("color 0 shares a link, or changes its route or its queues"));
}

TEST(Promise, ToShareNoLinkIsBrokenByASecondOutputQueue) {
  const auto send_twice = [](Pe& pe) -> Task {
    co_await pe.run({Op::kMov32, FabricOut{Color{4}, QueueId{2}, 1}, Scalar{}});
    co_await pe.run({Op::kMov32, FabricOut{Color{4}, QueueId{3}, 1}, Scalar{}});
  };
  EXPECT_THAT(message_after(&Pe::promise_to_share_no_link, send_twice),
              testing::HasSubstr("color 4 shares a link, or changes its route or its queues"));
}

TEST(Promise, ToShareNoLinkIsBrokenByRebindingAQueue) {
  const auto rebind = [](Pe& pe) -> Task {
    pe.bind_input_queue(QueueId{3}, Color{5});
    return {};
  };
  EXPECT_THAT(message_after(&Pe::promise_to_share_no_link, rebind, {1, 0}),
              testing::HasSubstr("color 4 shares a link, or changes its route or its queues"));
}

TEST(Promise, ToShareNoLinkIsBrokenByRewritingARouteThatIsNotTornDown) {
  EXPECT_THAT(message_after(&Pe::promise_to_share_no_link, rewrite(Color{4})),
              testing::HasSubstr("color 4 shares a link, or changes its route or its queues"));
}

TEST(Promise, ToGoInLegsIsBrokenByEndingTheLaunchBeforeTheLast) {
  const auto unblock = [](Pe& pe) -> Task {
    pe.begin_leg(Leg::kColumn);
    pe.unblock_cmd_stream();
    return {};
  };
  EXPECT_THAT(message_after(&Pe::promise_to_go_in_legs, unblock),
              testing::HasSubstr("unblocks the command stream before the last leg"));
}

TEST(Promise, ToKeepTheColumnsRoutesIsBrokenByRewritingOne) {
  EXPECT_THAT(message_after(&Pe::promise_to_keep_column_routes, rewrite(Color{1})),
              testing::HasSubstr("color 1 changes its route or is torn down"));
}

TEST(Promise, ToKeepTheColumnsRoutesIsBrokenByATeardown) {
  EXPECT_THAT(message_after(&Pe::promise_to_keep_column_routes, tear_down(Color{1})),
              testing::HasSubstr("color 1 changes its route or is torn down"));
}

TEST(Promise, ToStayInTheColumnIsBrokenBySendingEast) {
  EXPECT_THAT(message_after(&Pe::promise_to_stay_in_column, send_one_word(Color{0})),
              testing::HasSubstr("EAST, although every PE has promised to stay in its column"));
}

TEST(Promise, ToStayInTheColumnIsBrokenByEndingTheLaunch) {
  const auto unblock = [](Pe& pe) -> Task {
    pe.unblock_cmd_stream();
    return {};
  };
  EXPECT_THAT(message_after(&Pe::promise_to_stay_in_column, unblock),
              testing::HasSubstr("unblocks the command stream while it has promised"));
}

TEST(Promise, ToStayInTheColumnIsBrokenByBindingAQueueForTheRow) {
  const auto bind = [](Pe& pe) -> Task {
    pe.bind_input_queue(QueueId{2}, Color{3});
    return {};
  };
  EXPECT_THAT(message_after(&Pe::promise_to_stay_in_column, bind),
              testing::HasSubstr("color 3 comes from its row, so its queue must be bound before"));
}

TEST(Promise, ToStayInTheColumnIsBrokenByTurningWithAnOperationLive) {
  const auto turn = [](Pe& pe) -> Task {
    pe.start({Op::kMov32, FabricOut{Color{1}, QueueId{2}, 1}, Scalar{}});
    pe.promise_to_stay_in_row();
    return {};
  };
  EXPECT_THAT(message_after(&Pe::promise_to_stay_in_column, turn),
              testing::HasSubstr("turns from its column to its row while an operation"));
}

}  // namespace
}  // namespace wafersim

#include "tests/models/probes.hpp"

namespace wafersim {
namespace {

using testing::ElementsAre;

// Every PE of a 5 x 7 rectangle exports `data`, of 7 words.
struct Copies : testing::Test {
  void SetUp() override {
    rig.config.memcpy.channels = 3;
    Wafer& wafer = rig.build({5, 7});
    Program& program = wafer.add_program();
    data = program.allocate<Word>("data", 7);
    program.export_array("data", data);
    for_each_coord(wafer.size(), [&](Coord at) { wafer.load(at, program); });
  }
  void run(const std::function<void(Runtime&, SymbolId)>& driver) {
    outcome = rig.run_host([&](Runtime& runtime) { driver(runtime, runtime.get_id("data")); });
    ASSERT_EQ(outcome.status, Status::kOk) << outcome.message;
  }
  [[nodiscard]] Word word(int x, int y, int k = 0) const {
    return rig.contents({x, y}, data)[static_cast<std::size_t>(k)];
  }

  Rig rig;
  Array<Word> data;
  RunOutcome outcome;
};

class BothOrders : public Copies, public testing::WithParamInterface<Order> {};

TEST_P(BothOrders, PlaceEachSlotOfAThreeByFiveBySevenTensorAndBringItBack) {
  const Roi roi{{1, 2}, {3, 5}};
  const Tensor back(105);
  run([&](Runtime& runtime, SymbolId id) {
    runtime.memcpy_h2d(id, Tensor(counting(105)), roi, 7, {.order = GetParam()});
    runtime.memcpy_d2h(back, id, roi, 7, {.order = GetParam()});
  });
  for_each_coord({5, 7}, [&](Coord at) {
    const int x = at.x - 1;
    const int y = at.y - 2;
    for (int k = 0; k < 7; ++k) {
      const int slot =
          GetParam() == Order::kRowMajor ? (((y * 3) + x) * 7) + k : y + (5 * (x + (3 * k)));
      EXPECT_EQ(word(at.x, at.y, k), roi.size.contains({x, y}) ? slot + 1 : 0);
    }
  });
  EXPECT_THAT(back.words(), testing::ElementsAreArray(counting(105)));
  // In: 4 links to column 0, then 1, 2 or 3. Out: 3, 2 or 1 links, then 3 to the border. Each
  // command goes to column 3 of its 5 rows.
  EXPECT_EQ(outcome.wavelet_hops, (35 * (5 + 6 + 7)) + (35 * (6 + 5 + 4)) + (2 * 5 * 7));
}

INSTANTIATE_TEST_SUITE_P(Orders, BothOrders, testing::Values(Order::kRowMajor, Order::kColMajor));

TEST_F(Copies, OfSixteenBitDataTakeASlotEachOnTheHostButAreDenseOnThePe) {
  const Roi one{{2, 2}, {1, 1}};
  const Tensor back(3);
  run([&](Runtime& runtime, SymbolId id) {
    const CopyOptions halves{.data_type = DataType::k16Bit};
    runtime.memcpy_h2d(id, Tensor(std::vector<Word>{0xdead'0001, 2, 3}), one, 3, halves);
    runtime.memcpy_d2h(back, id, one, 3, halves);
  });
  EXPECT_EQ(word(2, 2, 0), 0x0002'0001);
  EXPECT_EQ(word(2, 2, 1), 3);
  EXPECT_THAT(back.words(), ElementsAre(1, 2, 3));
}

TEST_F(Copies, BroadcastAlongRows) {
  run([&](Runtime& runtime, SymbolId id) {
    runtime.memcpy_h2d_rowbcast(id, Tensor(counting(6)), {{1, 1}, {3, 3}}, 2);
  });
  for_each_coord({3, 3}, [&](Coord i) { EXPECT_EQ(word(1 + i.x, 1 + i.y, 1), (2 * i.y) + 2); });
  EXPECT_EQ(word(4, 1), 0);
  // Two words and the command cross each link of a row once.
  EXPECT_EQ(outcome.wavelet_hops, 3 * 3 * 7);
}

TEST_F(Copies, BroadcastAlongColumns) {
  run([&](Runtime& runtime, SymbolId id) {
    runtime.memcpy_h2d_colbcast(id, Tensor(counting(6)), {{1, 1}, {3, 6}}, 2,
                                {.order = Order::kColMajor});
  });
  for_each_coord({3, 6}, [&](Coord i) { EXPECT_EQ(word(1 + i.x, 1 + i.y, 1), i.x + 4); });
  EXPECT_EQ(word(1, 0), 0);
}

TEST_F(Copies, WithStridesReachOnlyEveryNthColumnAndRow) {
  run([&](Runtime& runtime, SymbolId id) {
    runtime.memcpy_h2d_stride(id, Tensor(counting(6)), {{1, 0}, {4, 7}}, 1, {2, 3});
  });
  for_each_coord({5, 7}, [&](Coord at) {
    const bool reached = at.x % 2 == 1 && at.y % 3 == 0;
    EXPECT_EQ(word(at.x, at.y), reached ? (2 * (at.y / 3)) + (at.x / 2) + 1 : 0);
  });
}

TEST_F(Copies, OfARepeatedTensorAreSharedUntilOnePeIsWritten) {
  run([&](Runtime& runtime, SymbolId id) {
    runtime.memcpy_h2d(id, Tensor::repeated(counting(7)), runtime.whole_rectangle(), 7);
    runtime.memcpy_h2d(id, Tensor(counting(1, 99)), {{0, 0}, {1, 1}}, 1);
  });
  EXPECT_THAT(rig.contents({0, 0}, data), ElementsAre(99, 2, 3, 4, 5, 6, 7));
  EXPECT_EQ(rig.contents({1, 0}, data), counting(7));
  EXPECT_EQ(rig.wafer().pe({1, 0}).view(data).data(), rig.wafer().pe({4, 6}).view(data).data());
}

TEST(Streams, EchoThroughEveryPeInTheHostsOrder) {
  constexpr Color kIn{5};
  constexpr Color kOut{6};
  Rig rig;
  Wafer& wafer = rig.build({3, 2});
  wafer.add_stream(CommandKind::kH2d, kIn);
  wafer.add_stream(CommandKind::kD2h, kOut);
  for_each_coord(wafer.size(), [&](Coord at) {
    Program& program = rig.program(at);
    const Fifo fifo = program.allocate_fifo(program.allocate<Word>("ring", 50));
    rig.start_with(at, [fifo](Pe& pe) -> Task {
      pe.start({Op::kMov32, fifo, FabricIn{kIn, QueueId{2}, 50}});
      pe.start({Op::kMov32, FabricOut{kOut, QueueId{3}, 50}, fifo});
      return {};
    });
  });
  const Tensor back(300);
  const RunOutcome outcome = rig.run_host([&](Runtime& runtime) {
    const CopyOptions options{.order = Order::kColMajor, .nonblock = true};
    runtime.memcpy_h2d(kIn, Tensor(counting(300)), runtime.whole_rectangle(), 50, options);
    runtime.memcpy_d2h(back, kOut, runtime.whole_rectangle(), 50, options);
  });
  ASSERT_EQ(outcome.status, Status::kOk) << outcome.message;
  EXPECT_THAT(back.words(), testing::ElementsAreArray(counting(300)));
}

TEST(HostTraffic, TakesCyclesFromAColorOnTheSameLink) {
  constexpr int kWords = 4000;
  Rig rig;
  rig.config.memcpy.channel_rate = BitRate{27.2e9 / 4};
  rig.build({3, 1});
  rig.route_along_row(Color{0}, 0, 1);
  rig.program({2, 0}).export_array("data", rig.program({2, 0}).allocate<Word>("data", 500));
  rig.start_with({0, 0}, [](Pe& pe) -> Task {
    co_await pe.run({Op::kMov32, FabricOut{Color{0}, QueueId{2}, kWords}, Scalar{}});
  });
  Arrivals got;
  listen(rig, {1, 0}, Color{0}, got);
  const RunOutcome outcome = rig.run_host([&](Runtime& runtime) {
    runtime.memcpy_h2d(runtime.get_id("data"), Tensor(500), {{2, 0}, {1, 1}}, 500);
    runtime.sleep(Seconds{1e-5});
  });
  ASSERT_EQ(outcome.status, Status::kOk) << outcome.message;
  ASSERT_EQ(got.cycles.size(), kWords);
  // The copy's words and its command.
  EXPECT_EQ(got.cycles.back(), first_arrival(1) + kWords - 1 + 501);
}

}  // namespace
}  // namespace wafersim

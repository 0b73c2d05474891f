// A program's arrays, and the counter of the PE that runs it.
#include "tests/rig.hpp"

namespace wafersim {
namespace {

TEST(Program, FindsTheArrayAtAnAddressAndNoneInItsPadding) {
  Rig rig;
  rig.build({1, 1});
  Program& program = rig.program({0, 0});
  program.allocate<std::uint16_t>("halves", 3);
  program.allocate<Word>("words", 2);
  EXPECT_EQ(program.array_at(5)->name, "halves");
  EXPECT_EQ(program.array_at(6), nullptr);
  EXPECT_EQ(program.array_at(15)->name, "words");
  EXPECT_EQ(program.array_at(16), nullptr);
}

TEST(Program, SharesInitialContentsUntilOnePeWrites) {
  Rig rig;
  Wafer& wafer = rig.build({2, 1});
  Program& program = wafer.add_program();
  const auto array = program.allocate<Word>("array", 3);
  std::ranges::copy(counting(3), program.initial(array).begin());
  wafer.load({0, 0}, program);
  wafer.load({1, 0}, program);
  wafer.pe({0, 0}).edit(array)[1] = 9;
  EXPECT_THAT(rig.contents({0, 0}, array), testing::ElementsAre(1, 9, 3));
  EXPECT_EQ(rig.contents({1, 0}, array), counting(3));
}

TEST(Counter, CountsFromZeroAfterAReset) {
  Rig rig;
  rig.build({1, 1});
  Timestamp reading;
  rig.start_with({0, 0}, [&](Pe& pe) -> Task {
    pe.charge(50_cycles);
    pe.reset_counter();
    pe.charge(7_cycles);
    reading = pe.timestamp();
    return {};
  });
  rig.run_tiles();
  EXPECT_EQ(reading.value, 7);
}

}  // namespace
}  // namespace wafersim

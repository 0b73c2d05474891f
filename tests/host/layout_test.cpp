#include "tests/rig.hpp"

namespace wafersim {
namespace {

using testing::HasSubstr;

TEST(Layout, RefusesAPeWithoutAProgram) {
  Rig rig;
  EXPECT_THAT([&] { rig.build({1, 1}).run(kNever); },
              testing::ThrowsMessage<Fault>(HasSubstr("PE (0, 0), at load: it has no program")));
}

TEST(Placement, LeavesRoomForTheBorderMemcpyAndBufferColumns) {
  Config config = preset_config("cs2");
  EXPECT_EQ(place(config, {5, 5}).dims, (Size{12, 7}));
  EXPECT_EQ(place(config, {750, 994}).dims, (Size{757, 996}));
  EXPECT_THROW(place(config, {751, 1}), InputError);
  config.memcpy.west_buf = 2;
  config.memcpy.east_buf = 1;
  EXPECT_EQ(place(config, {5, 5}).offsets, (Coord{6, 1}));
  EXPECT_EQ(place(config, {5, 5}).dims, (Size{15, 7}));
  config.fabric.dims = Size{14, 7};
  EXPECT_THROW(place(config, {5, 5}), InputError);
  config.fabric.offsets = Coord{5, 1};
  EXPECT_THROW(place(config, {1, 1}), InputError);
}

}  // namespace
}  // namespace wafersim

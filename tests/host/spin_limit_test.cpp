#include "tests/rig.hpp"

namespace wafersim {
namespace {

using testing::HasSubstr;

struct Spinner : testing::Test {
  // The western PE reactivates its task 5,000 times, while the eastern one may be sending.
  RunOutcome run(bool neighbor_sends) {
    rig.config.limits.spin = 1000;
    rig.build({2, 1}).set_route({1, 0}, Color{0}, {{Port::kRamp}, {}});
    rig.start_with({0, 0}, [this](Pe& pe) -> Task {
      if (++runs < 5000) {
        pe.activate(Rig::kMain);
      }
      return {};
    });
    if (neighbor_sends) {
      rig.start_with({1, 0}, [](Pe& pe) -> Task {
        co_await pe.run({Op::kMov32, FabricOut{Color{0}, QueueId{2}, 6000}, Scalar{}});
      });
    }
    return rig.run_host([](Runtime& runtime) { runtime.sleep(Seconds{1e-5}); });
  }
  Rig rig;
  int runs = 0;
};

TEST_F(Spinner, IsStoppedWhileNothingMoves) {
  const RunOutcome outcome = run(false);
  EXPECT_EQ(outcome.status, Status::kLimit);
  EXPECT_THAT(outcome.message, HasSubstr("PE (0, 0) has run tasks 1000 times"));
}

TEST_F(Spinner, MayPollWhileWaveletsMove) {
  EXPECT_EQ(run(true).status, Status::kOk);
  EXPECT_EQ(runs, 5000);
}

}  // namespace
}  // namespace wafersim

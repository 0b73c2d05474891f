#include "base/random.hpp"

#include <gtest/gtest.h>

namespace wafersim {
namespace {

TEST(Random, FollowsThePublishedSplitMix64Sequence) {
  Random random(1234567);
  EXPECT_EQ(random.next(), 6457827717110365317U);
  EXPECT_EQ(random.next(), 3203168211198807973U);
  EXPECT_EQ(random.next(), 9817491932198370423U);
}

TEST(Random, BelowIsUnbiasedForABoundNearTheWordSize) {
  // A plain remainder would put half of the draws in the first third.
  constexpr std::uint64_t kThird = std::uint64_t{1} << 62U;
  Random random(1);
  int in_first_third = 0;
  for (int i = 0; i < 9000; ++i) {
    in_first_third += random.below(3 * kThird) < kThird ? 1 : 0;
  }
  EXPECT_NEAR(in_first_third, 3000, 200);
}

}  // namespace
}  // namespace wafersim

#include "study/describe.hpp"

#include <gmock/gmock.h>

#include "study/presets.hpp"
#include "tests/refusal.hpp"

namespace wafersim {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(Describe, TheOverviewListsKernelsMachinesAndKeys) {
  EXPECT_THAT(describe_all(),
              AllOf(HasSubstr("has only a width"), HasSubstr("wse2-sim"), HasSubstr("pe.memory")));
}

TEST(Describe, AKernelShowsMeaningRangeAndDefault) {
  EXPECT_THAT(describe("toy"), AllOf(HasSubstr("kernel.width: PEs in the row"),
                                     HasSubstr("from 1 to 99; default: 5")));
}

TEST(Describe, AMachineShowsEachValueWithItsSource) {
  EXPECT_THAT(describe("cs2"), ContainsRegex("memcpy.restart_latency +100 us +assumed"));
  for (const std::string& name : preset_names()) {
    // A value with no source is shown with its line number.
    EXPECT_THAT(describe(name), Not(ContainsRegex("yaml:[0-9]"))) << name;
  }
}

TEST(Describe, AKeyShowsItsValueOnEveryMachine) {
  EXPECT_THAT(describe("host.tcp_overhead"),
              AllOf(ContainsRegex("cs2 +200 us"), ContainsRegex("cs3 +109 us")));
}

TEST(Describe, ASectionShowsOnlyItsKeys) {
  EXPECT_THAT(describe("pe.simd"), AllOf(HasSubstr("basic16"), Not(HasSubstr("pe.memory"))));
}

TEST(Describe, AnUnknownTopicGetsASuggestion) {
  EXPECT_THAT(refusal_of([] { describe("hop_latency"); }),
              HasSubstr("did you mean fabric.hop_latency?"));
}

}  // namespace
}  // namespace wafersim

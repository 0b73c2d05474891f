#include "kernels/spmv/matrix/reference_product.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/matrix/support.hpp"

namespace wafersim::spmv {
namespace {

using Limits = std::numeric_limits<float>;

// The product of a matrix of one row with a vector that is `x` throughout.
ReferenceProduct one_row(const std::vector<float>& values, float x = 1) {
  SparseMatrix matrix = dense(1, static_cast<Index>(values.size()));
  auto next = values.begin();
  matrix.replace_values([&] { return *next++; });
  return {matrix, std::vector(values.size(), x)};
}

bool accepts(const ReferenceProduct& product, float y) {
  try {
    product.check(std::vector{y});
    return true;
  } catch (const Fault&) {
    return false;
  }
}

TEST(ReferenceProduct, AcceptsEveryOrderOfASumThatCancels) {
  std::vector<float> values{-1e8F, -0.3F, 1, 3.7F, 1e8F};
  constexpr float kX = 0.7F;
  const ReferenceProduct product = one_row(values, kX);
  do {
    float separate = 0;
    float fused = 0;
    for (const float value : values) {
      separate += value * kX;
      fused = std::fma(value, kX, fused);
    }
    EXPECT_TRUE(accepts(product, separate));
    EXPECT_TRUE(accepts(product, fused));
  } while (std::ranges::next_permutation(values).found);
}

TEST(ReferenceProduct, AcceptsASumInWhichEveryAdditionIsLost) {
  std::vector<float> values(1000, 0x1p-24F);
  values.front() = 1;
  EXPECT_TRUE(accepts(one_row(values), 1));
}

TEST(ReferenceProduct, AllowsOneRoundingForEachTermAndNoMore) {
  // Four roundings of a sum of 4 come to 2^-20, which is two steps of f32.
  const ReferenceProduct product = one_row({1, 1, 1, 1});
  EXPECT_TRUE(accepts(product, 4 + (2 * 0x1p-21F)));
  EXPECT_FALSE(accepts(product, 4 + (3 * 0x1p-21F)));
}

TEST(ReferenceProduct, AllowsForUnderflowButStillChecksTinyRows) {
  EXPECT_TRUE(accepts(one_row({1e-30F, 1e-30F}, 1e-30F), 0));
  EXPECT_FALSE(accepts(one_row({1e-30F, 1e-30F}, 1e-10F), 0));
}

TEST(ReferenceProduct, RejectsNanAndInfinity) {
  EXPECT_FALSE(accepts(one_row({1}), Limits::quiet_NaN()));
  EXPECT_FALSE(accepts(one_row({1}), Limits::infinity()));
}

TEST(ReferenceProduct, NamesTheWrongRowEvenIfItIsEmpty) {
  const ReferenceProduct product({3, 1, {{1, 0, 2}}}, std::vector<float>{3});
  const auto check = [&](const std::vector<float>& y) { return [&, y] { product.check(y); }; };
  EXPECT_NO_THROW(check({0, 6, 0})());
  EXPECT_THAT(check({0, 7, 0}),
              testing::ThrowsMessage<Fault>(testing::HasSubstr("row 2: it is 7, but should be 6")));
  EXPECT_THAT(check({0, 6, 1e-30F}), testing::ThrowsMessage<Fault>(testing::HasSubstr("row 3")));
}

TEST(ReferenceProduct, RefusesARowThatOverflowsInSomeOrder) {
  EXPECT_THAT([] { one_row({3e38F, -3e38F, 3e38F}); }, is_refused("overflow f32", "row 1"));
  EXPECT_THAT([] { one_row({-1e30F}, 1e30F); }, is_refused_for_key("kernel.matrix"));
  EXPECT_TRUE(accepts(one_row({3e38F, -3e38F}), 0));
  EXPECT_TRUE(accepts(one_row({Limits::max()}), Limits::max()));
}

}  // namespace
}  // namespace wafersim::spmv

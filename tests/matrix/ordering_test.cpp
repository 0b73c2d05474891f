#include "kernels/spmv/matrix/ordering.hpp"

#include <gmock/gmock.h>

#include "kernels/spmv/matrix/load.hpp"
#include "tests/matrix/support.hpp"

namespace wafersim::spmv {
namespace {

TEST(Ordering, ItsLoadIsThatOfTheReorderedMatrix) {
  // Each of 600 block rows has one entry, and reversing the columns takes them to the east.
  std::vector<Entry> entries;
  std::vector<Index> reversed;
  for (Index row = 0; row < 600; ++row) {
    entries.push_back({.row = row, .col = 0, .value = 1});
    reversed.push_back(599 - row);
  }
  entries.push_back({.row = 89, .col = 1, .value = 1});
  const Load load = measure_load({600, 600, entries}, {2, 600}, {reversed, reversed});
  EXPECT_EQ(load.fullest_pe, (Coord{1, 510}));
  EXPECT_EQ(load.maxima, (BlockCounts{.entries = 2, .columns = 2, .rows = 1}));
}

TEST(Ordering, MovesXInAndYBack) {
  const Ordering ordering({1, 2, 0}, {2, 0, 3, 1});
  EXPECT_THAT(entries_of(ordering.reorder({3, 4, {{0, 2, 5}}})),
              testing::ElementsAre(Entry{1, 3, 5}));
  EXPECT_THAT(ordering.reorder_x(std::vector<float>{10, 11, 12, 13}),
              testing::ElementsAre(11, 13, 10, 12));
  EXPECT_THAT(ordering.restore_y(std::vector<float>{10, 11, 12}), testing::ElementsAre(11, 12, 10));
}

}  // namespace
}  // namespace wafersim::spmv

#include "kernels/spmv/matrix/partition.hpp"

#include <gmock/gmock.h>

#include "kernels/spmv/matrix/load.hpp"
#include "tests/matrix/support.hpp"

namespace wafersim::spmv {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr Size kGrid{.width = 2, .height = 4};

// Blocks are 5 x 5. PE (1, 2) has five entries in two rows, and PE (0, 0) a column of three.
SparseMatrix example() {
  return {18,
          9,
          {{11, 5, 1},
           {11, 6, 2},
           {11, 8, 3},
           {14, 5, 4},
           {14, 8, 5},
           {0, 2, 6},
           {1, 2, 7},
           {4, 2, 8}}};
}

TEST(Blocking, RoundsEveryLengthUp) {
  const Blocking blocking(example(), kGrid);
  EXPECT_EQ(blocking.block_cols(), 5U);
  EXPECT_EQ(blocking.block_rows(), 5U);
  EXPECT_EQ(blocking.x_length(), 2U);
  EXPECT_EQ(blocking.y_length(), 3U);
  EXPECT_EQ(blocking.x_of({1, 1}), (IndexRange{7, 2}));
  EXPECT_EQ(blocking.y_of({1, 2}), (IndexRange{13, 2}));
}

TEST(Blocking, EveryElementOfXAndYHasOneOwner) {
  for (const Size grid : {kGrid, Size{3, 7}, Size{40, 5}, Size{2, 30}}) {
    const Blocking blocking(example(), grid);
    std::vector<int> x_owners(9);
    std::vector<int> y_owners(18);
    const auto claim = [](std::vector<int>& owners, IndexRange range) {
      for (Index i = range.first; i < range.end(); ++i) {
        ++owners.at(i);
      }
    };
    for_each_coord(grid, [&](Coord pe) {
      claim(x_owners, blocking.x_of(pe));
      claim(y_owners, blocking.y_of(pe));
    });
    EXPECT_THAT(x_owners, Each(1));
    EXPECT_THAT(y_owners, Each(1));
  }
}

TEST(Partition, ListsABlockByColumnWithPositionsInItsRowList) {
  const Partition partition(example(), kGrid);
  const Block block = partition.block({1, 2});
  EXPECT_THAT(block.column_indices, ElementsAre(0, 1, 3));
  EXPECT_THAT(block.column_starts, ElementsAre(0, 2, 3));
  EXPECT_THAT(block.column_counts, ElementsAre(2, 1, 2));
  EXPECT_THAT(block.rows, ElementsAre(1, 4));
  EXPECT_THAT(block.values, ElementsAre(1, 4, 2, 3, 5));
  EXPECT_THAT(block.row_positions, ElementsAre(0, 1, 0, 0, 1));
}

TEST(Partition, ABlockWithoutEntriesHasEmptyArrays) {
  const Partition partition(example(), kGrid);
  const Block block = partition.block({1, 3});
  EXPECT_THAT(block.column_indices, IsEmpty());
  EXPECT_THAT(block.rows, IsEmpty());
  EXPECT_THAT(block.values, IsEmpty());
}

TEST(Partition, TakesNoMoreListedRowsAndColumnsThanItHasEntries) {
  const BlockCounts maxima{.entries = 5, .columns = 3, .rows = 2};
  EXPECT_EQ(partition_bytes(40, maxima, kGrid), Bytes{(6 * 40) + (6 * 8 * 3) + (2 * 8 * 2)});
  EXPECT_EQ(partition_bytes(5, maxima, kGrid), Bytes{6 + 6 + 2} * 5);
}

TEST(Load, SizesEachArrayByItsOwnMaximum) {
  const Load load = measure_load(example(), kGrid);
  EXPECT_EQ(load.maxima, (BlockCounts{.entries = 5, .columns = 3, .rows = 3}));
  EXPECT_EQ(load.bytes_per_pe.count(), (6 * 5) + (6 * 3) + (26 * 3) + (20 * 2) + (4 * 3));
}

TEST(Load, TheFullestPeIsTheOneWithMostBytesNotMostEntries) {
  // 6 * 3 + 6 * 1 + 26 * 3 is more than 6 * 5 + 6 * 3 + 26 * 2.
  const Load load = measure_load(example(), kGrid);
  EXPECT_EQ(load.fullest_pe, (Coord{0, 0}));
  EXPECT_EQ(load.fullest, (BlockCounts{.entries = 3, .columns = 1, .rows = 3}));
}

}  // namespace
}  // namespace wafersim::spmv

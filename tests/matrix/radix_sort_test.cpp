#include "kernels/spmv/matrix/radix_sort.hpp"

#include <gtest/gtest.h>

#include <utility>

#include "base/random.hpp"

namespace wafersim::spmv {
namespace {

TEST(RadixSort, AgreesWithAStableSortOnShortAndLongLists) {
  using Item = std::pair<std::uint64_t, std::size_t>;
  Random random(1);
  for (const std::size_t length : {1000U, 1'100'000U}) {
    for (const unsigned bits : {3U, 12U, 30U}) {
      const std::uint64_t bound = std::uint64_t{1} << bits;
      std::vector<Item> items;
      items.reserve(length);
      while (items.size() < length) {
        items.emplace_back(random.below(bound), items.size());
      }
      std::vector<Item> expected = items;
      // The second of each pair breaks ties by the original place.
      std::ranges::sort(expected);
      std::vector<Item> scratch;
      radix_sort(items, scratch, bound - 1, [](const Item& item) { return item.first; });
      EXPECT_TRUE(items == expected) << length << " keys of " << bits << " bits";
    }
  }
}

}  // namespace
}  // namespace wafersim::spmv

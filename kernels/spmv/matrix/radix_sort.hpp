// A stable sort by integer key in linear time. Being stable, it has one possible result, so the
// order is the same with every standard library.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace wafersim::spmv {

// Sorts `items` by `key(item)`, which must be at most `max_key`. `scratch` is working space that
// successive calls can share.
template <class Item, class Key>
void radix_sort(std::vector<Item>& items, std::vector<Item>& scratch, std::uint64_t max_key,
                Key key) {
  if (std::ranges::is_sorted(items, {}, key)) {
    return;
  }
  // More buckets than this would push one another out of the cache.
  constexpr unsigned kMaxDigitBits = 11;
  const auto key_bits = static_cast<unsigned>(std::bit_width(max_key));
  const unsigned passes = (key_bits + kMaxDigitBits - 1) / kMaxDigitBits;
  const unsigned digit_bits = (key_bits + passes - 1) / passes;
  const std::size_t buckets = std::size_t{1} << digit_bits;

  scratch.resize(items.size());
  for (unsigned shift = 0; shift < key_bits; shift += digit_bits) {
    const auto digit = [&](const Item& item) {
      return (std::uint64_t{key(item)} >> shift) & (buckets - 1);
    };
    std::vector<std::size_t> next(buckets);
    for (const Item& item : items) {
      ++next[digit(item)];
    }
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
    for (const Item& item : items) {
      scratch[next[digit(item)]++] = item;
    }
    items.swap(scratch);
  }
}

}  // namespace wafersim::spmv

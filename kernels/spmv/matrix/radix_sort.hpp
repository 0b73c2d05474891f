// A stable sort by integer key in linear time. Being stable, it has one possible result, so the
// order is the same with every standard library.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace wafersim::spmv {

namespace radix {

// More buckets than this would push one another out of the cache.
inline constexpr unsigned kMaxDigitBits = 11;

// Copies `from` to `to` in the order of one digit of the key, and returns where each bucket ends.
template <class Item, class Key>
std::vector<std::size_t> sort_digit(std::span<Item> from, std::span<Item> to, unsigned shift,
                                    unsigned bits, Key key) {
  std::vector<std::size_t> next(std::size_t{1} << bits);
  const auto digit = [&, mask = next.size() - 1](const Item& item) {
    return (std::uint64_t{key(item)} >> shift) & mask;
  };
  for (const Item& item : from) {
    ++next[digit(item)];
  }
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
  for (const Item& item : from) {
    to[next[digit(item)]++] = item;
  }
  return next;
}

// Sorts by the low `bits` of the key. Returns whichever of the two spans holds the result.
template <class Item, class Key>
std::span<Item> sort_low_bits(std::span<Item> items, std::span<Item> scratch, unsigned bits,
                              Key key) {
  const unsigned passes = (bits + kMaxDigitBits - 1) / kMaxDigitBits;
  const unsigned digit_bits = (bits + passes - 1) / passes;
  for (unsigned shift = 0; shift < bits; shift += digit_bits) {
    sort_digit(items, scratch, shift, digit_bits, key);
    std::swap(items, scratch);
  }
  return items;
}

}  // namespace radix

// Sorts `items` by `key(item)`, which must be at most `max_key`. `scratch` is working space that
// successive calls can share.
template <class Item, class Key>
void radix_sort(std::vector<Item>& items, std::vector<Item>& scratch, std::uint64_t max_key,
                Key key) {
  if (std::ranges::is_sorted(items, {}, key)) {
    return;
  }
  constexpr std::size_t kFitsInCache = std::size_t{1} << 20U;
  constexpr unsigned kTopBits = 9;
  const auto bits = static_cast<unsigned>(std::bit_width(max_key));
  scratch.resize(items.size());
  if (items.size() <= kFitsInCache || bits <= radix::kMaxDigitBits) {
    if (radix::sort_low_bits<Item>(items, scratch, bits, key).data() != items.data()) {
      items.swap(scratch);
    }
    return;
  }
  // The top digit cuts a long list into parts, whose further passes stay in the cache.
  const unsigned low_bits = bits - kTopBits;
  std::size_t first = 0;
  for (const std::size_t end : radix::sort_digit<Item>(items, scratch, low_bits, kTopBits, key)) {
    const std::span<Item> home = std::span(items).subspan(first, end - first);
    const std::span<Item> sorted =
        radix::sort_low_bits(std::span(scratch).subspan(first, end - first), home, low_bits, key);
    if (sorted.data() != home.data()) {
      std::ranges::copy(sorted, home.begin());
    }
    first = end;
  }
}

}  // namespace wafersim::spmv

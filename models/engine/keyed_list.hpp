// A tile's short list of lanes or queues, in the order in which they were added. The keys lie
// beside the pointers, so a search reads one or two cache lines and none of the items.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>

#include "models/engine/prefetch.hpp"
#include "models/engine/recycled.hpp"

namespace wafersim {

// It holds up to 128 items, and owns none.
template <class Key, class Item>
class KeyedList {
 public:
  KeyedList() = default;
  KeyedList(const KeyedList&) = delete;
  KeyedList& operator=(const KeyedList&) = delete;
  ~KeyedList() { release(); }

  [[nodiscard]] unsigned size() const { return size_; }
  [[nodiscard]] Item& operator[](unsigned index) const { return *items_[index]; }
  [[nodiscard]] std::span<Item* const> items() const { return {items_, size_}; }
  [[nodiscard]] std::span<Key> keys() const {
    return {reinterpret_cast<Key*>(items_ + capacity_), size_};
  }

  void prefetch_list() const {
    prefetch(static_cast<const void*>(items_));
    prefetch(keys().data());
  }

  // The first item whose key is `wanted`, or null.
  template <class Wanted>
  [[nodiscard, gnu::always_inline]] Item* find_if(Wanted wanted) const {
    for (unsigned index = 0; index < size_; ++index) {
      if (wanted(keys()[index])) {
        return items_[index];
      }
    }
    return nullptr;
  }

  Item& add(Key key, Item& item) {
    if (size_ == capacity_) {
      grow();
    }
    items_[size_++] = &item;
    std::construct_at(&keys().back(), key);
    return item;
  }

 private:
  static constexpr std::size_t bytes_for(std::size_t capacity) {
    return capacity * (sizeof(void*) + sizeof(Key));
  }
  void release() {
    if (items_ != nullptr) {
      SmallBlocks::give_back(static_cast<void*>(items_), bytes_for(capacity_));
    }
  }
  void grow() {
    const auto capacity = static_cast<std::uint8_t>(capacity_ + std::max(4, capacity_ / 2));
    auto** items = static_cast<Item**>(SmallBlocks::take(bytes_for(capacity)));
    std::uninitialized_copy_n(items_, size_, items);
    std::uninitialized_copy_n(keys().data(), size_, reinterpret_cast<Key*>(items + capacity));
    release();
    items_ = items;
    capacity_ = capacity;
  }

  Item** items_ = nullptr;
  std::uint8_t size_ = 0;
  std::uint8_t capacity_ = 0;
};

}  // namespace wafersim

// Free lists for the small blocks that come and go on the hot path. Their memory is never returned
// to the system.
#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace wafersim {

class SmallBlocks {
 public:
  [[gnu::always_inline]] static void* take(std::size_t bytes) {
    if (bytes > kLargest) {
      return ::operator new(bytes);
    }
    Free*& first = list_for(bytes);
    return first != nullptr ? std::exchange(first, first->next) : cut(bytes);
  }
  [[gnu::always_inline]] static void give_back(void* block, std::size_t bytes) {
    if (bytes > kLargest) {
      ::operator delete(block);
      return;
    }
    Free*& first = list_for(bytes);
    first = ::new (block) Free{first};
  }

 private:
  static constexpr std::size_t kGrain = 16;
  static constexpr std::size_t kLargest = 1024;
  struct Free {
    Free* next;
  };

  static constexpr std::size_t grains(std::size_t bytes) { return (bytes + kGrain - 1) / kGrain; }
  static Free*& list_for(std::size_t bytes) { return lists[grains(bytes)]; }
  static void* cut(std::size_t bytes);

  static inline std::array<Free*, (kLargest / kGrain) + 1> lists{};
};

// A base for classes whose objects live in small blocks.
struct Recycled {
  // NOLINTNEXTLINE(misc-new-delete-overloads): the sized form below is its partner.
  static void* operator new(std::size_t bytes) { return SmallBlocks::take(bytes); }
  static void operator delete(void* block, std::size_t bytes) {
    SmallBlocks::give_back(block, bytes);
  }
};

}  // namespace wafersim

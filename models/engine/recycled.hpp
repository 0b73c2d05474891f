// Gives a class a free list, for short-lived objects on the hot path. Their memory is never
// returned.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include "models/engine/arena.hpp"

namespace wafersim {

template <class Derived>
class Recycled {  // NOLINT(bugprone-crtp-constructor-accessibility): it has no state to misuse.
 public:
  static void* operator new(std::size_t bytes) {
    static auto* const arena = new Arena;
    return first_free != nullptr ? std::exchange(first_free, first_free->next)
                                 : arena->allocate(bytes, alignof(Derived));
  }
  static void operator delete(void* memory) { first_free = ::new (memory) Free{first_free}; }

 private:
  struct Free {
    Free* next;
  };

  static inline Free* first_free = nullptr;
};

}  // namespace wafersim

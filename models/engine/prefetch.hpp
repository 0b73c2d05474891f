// A large wafer's state is far bigger than the cache, and most of a step would be spent waiting for
// memory, one pointer after the other. So the wafer looks at the actors that are due next, and has
// each fetch one more level of its state as its turn comes nearer.
#pragma once

#include <cstddef>
#include <cstdint>

#include "models/engine/arena.hpp"

namespace wafersim {

// How many pointers lie between an actor and what it is to fetch. The nearer levels are in cache.
enum class Reach : std::uint8_t { kItself, kOnePointer, kTwoPointers, kThreePointers };

[[gnu::always_inline]] inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  // Without this, GCC drops calls of functions that only prefetch.
  asm volatile("");
}

// All of `object` but its base class.
template <class Base, class Derived>
[[gnu::always_inline]] inline void prefetch_beyond(const Derived& object) {
  const auto* bytes = reinterpret_cast<const std::byte*>(&object);
  for (std::size_t at = sizeof(Base); at < sizeof(Derived); at += kCacheLine) {
    __builtin_prefetch(bytes + at);
  }
  prefetch(bytes + sizeof(Derived) - 1);
}

}  // namespace wafersim

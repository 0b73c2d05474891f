#include "models/engine/recycled.hpp"

#include "models/engine/arena.hpp"

namespace wafersim {

void* SmallBlocks::cut(std::size_t bytes) {
  static auto* const arena = new Arena;
  const std::size_t size = grains(bytes) * kGrain;
  return arena->allocate(size, size % kCacheLine == 0 ? kCacheLine : kGrain);
}

}  // namespace wafersim

#include "models/engine/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace wafersim {
namespace {

class LargeBlockResource final : public std::pmr::memory_resource {
  static constexpr std::size_t kHugePage = std::size_t{2} << 20;

  static std::align_val_t alignment_for(std::size_t bytes, std::size_t alignment) {
    return std::align_val_t{bytes >= kHugePage ? std::max(alignment, kHugePage) : alignment};
  }

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    void* block = ::operator new(bytes, alignment_for(bytes, alignment));
    if (bytes >= kHugePage) {
      // Only advice: the block works the same if the system declines.
      madvise(block, bytes, MADV_HUGEPAGE);
    }
    return block;
  }

  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    ::operator delete(block, alignment_for(bytes, alignment));
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

}  // namespace

std::pmr::memory_resource& large_block_resource() {
  static LargeBlockResource resource;
  return resource;
}

void* Arena::allocate_anew(std::size_t bytes) {
  // What a block has left still counts against a limit on address space.
  constexpr std::size_t kLargestBlock = std::size_t{16} << 20;
  block_bytes_ = std::min(2 * block_bytes_, kLargestBlock);
  if (bytes > block_bytes_ / 2) {
    return large_block_resource().allocate(bytes, kCacheLine);
  }
  next_ = large_block_resource().allocate(block_bytes_, kCacheLine);
  left_ = block_bytes_;
  return allocate(bytes, 1);
}

}  // namespace wafersim

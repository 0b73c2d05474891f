// Memory for the model's millions of small parts, which all live until the process exits. Parts
// made together lie together, and large stretches sit on huge pages.
#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <utility>

namespace wafersim {

inline constexpr std::size_t kCacheLine = 64;

// Plain heap memory, with a request for huge pages on large blocks.
std::pmr::memory_resource& large_block_resource();

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() = default;

  void* allocate(std::size_t bytes, std::size_t alignment) {
    if (std::align(alignment, bytes, next_, left_) == nullptr) [[unlikely]] {
      return allocate_anew(bytes);
    }
    left_ -= bytes;
    return std::exchange(next_, static_cast<std::byte*>(next_) + bytes);
  }

  template <class T, class... Args>
  T& make(Args&&... args) {
    return *std::construct_at(reserve<T>(1), std::forward<Args>(args)...);
  }

  template <class T>
  std::span<T> make_array(std::size_t count) {
    T* first = reserve<T>(count);
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  // Room for `count` objects that the caller constructs.
  template <class T>
  T* reserve(std::size_t count) {
    return static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
  }

 private:
  void* allocate_anew(std::size_t bytes);

  void* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t block_bytes_ = std::size_t{32} << 10;
};

}  // namespace wafersim

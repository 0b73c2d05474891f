// One PE's SRAM. An array takes host memory only once the PE writes it; until then the PE reads its
// program's initial contents, or bytes that it shares with other PEs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "models/engine/arena.hpp"
#include "models/engine/prefetch.hpp"
#include "models/pe/program.hpp"

namespace wafersim {

class Memory {
 public:
  void load(const Program& program, Arena& arena);

  [[nodiscard]] const std::byte* read(ArrayId array) const {
    return blocks_[number(array)].bytes();
  }
  [[nodiscard, gnu::always_inline]] std::byte* write(ArrayId array) {
    const Block block = blocks_[number(array)];
    return block.is_shared() ? commit(array, true) : block.bytes();
  }
  // For a caller that goes on to write every byte.
  [[nodiscard]] std::byte* overwrite(ArrayId array) {
    const Block block = blocks_[number(array)];
    return block.is_shared() ? commit(array, false) : block.bytes();
  }
  void prefetch_table() const { prefetch(blocks_); }
  // Makes the array hold `words`, which must never change or be freed.
  void share(ArrayId array, const Word* words);

 private:
  // Where an array lies. Every PE has one for each array, so the flag is the address's lowest bit.
  class Block {
   public:
    Block() = default;
    Block(const void* bytes, bool shared)
        : bits_(reinterpret_cast<std::uintptr_t>(bytes) | (shared ? kShared : 0)) {}

    [[nodiscard]] bool is_shared() const { return (bits_ & kShared) != 0; }
    [[nodiscard]] std::byte* bytes() const {
      return reinterpret_cast<std::byte*>(bits_ & ~kShared);  // NOLINT(*-no-int-to-ptr)
    }

   private:
    static constexpr std::uintptr_t kShared = 1;

    std::uintptr_t bits_ = 0;
  };

  [[gnu::cold]] std::byte* commit(ArrayId array, bool keep_contents);

  Block* blocks_ = nullptr;
  const Program* program_ = nullptr;
  Arena* arena_ = nullptr;
};

// An element of 2 or 4 bytes, in the low end of a word.
inline Word load_element(const std::byte* at, int bytes) {
  if (bytes == kWordBytes) {
    Word word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
  }
  std::uint16_t half = 0;
  std::memcpy(&half, at, sizeof half);
  return half;
}

inline void store_element(std::byte* at, int bytes, Word word) {
  if (bytes == kWordBytes) {
    std::memcpy(at, &word, sizeof word);
  } else {
    const std::uint16_t half = low_half(word);
    std::memcpy(at, &half, sizeof half);
  }
}

}  // namespace wafersim

#include "models/pe/memory.hpp"

namespace wafersim {

void Memory::load(const Program& program, Arena& arena) {
  program_ = &program;
  arena_ = &arena;
  blocks_ = arena.make_array<Block>(program.arrays().size()).data();
  for (const Program::ArrayInfo& array : program.arrays()) {
    blocks_[number(array.id)].bytes = std::as_bytes(std::span{array.initial}).data();
  }
}

std::byte* Memory::commit(ArrayId array, bool keep_contents) {
  Block& block = blocks_[number(array)];
  const auto bytes = static_cast<std::size_t>(program_->array(array).bytes);
  block.own = static_cast<std::byte*>(arena_->allocate(bytes, alignof(Word)));
  if (keep_contents && bytes > 0) {
    std::memcpy(block.own, block.bytes, bytes);
  }
  block.bytes = block.own;
  return block.own;
}

void Memory::share(ArrayId array, const Word* words) {
  Block& block = blocks_[number(array)];
  if (block.own != nullptr) {
    std::memcpy(block.own, words, static_cast<std::size_t>(program_->array(array).bytes));
  } else {
    block.bytes = reinterpret_cast<const std::byte*>(words);
  }
}

}  // namespace wafersim

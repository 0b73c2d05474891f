#include "models/pe/memory.hpp"

namespace wafersim {

void Memory::load(const Program& program, Arena& arena) {
  program_ = &program;
  arena_ = &arena;
  blocks_ = arena.make_array<Block>(program.arrays().size()).data();
  for (const Program::ArrayInfo& array : program.arrays()) {
    blocks_[number(array.id)] = {array.initial.data(), true};
  }
}

std::byte* Memory::commit(ArrayId array, bool keep_contents) {
  Block& block = blocks_[number(array)];
  const auto bytes = static_cast<std::size_t>(program_->array(array).bytes);
  void* own = arena_->allocate(bytes, alignof(Word));
  if (keep_contents && bytes > 0) {
    std::memcpy(own, block.bytes(), bytes);
  }
  block = {own, false};
  return block.bytes();
}

void Memory::share(ArrayId array, const Word* words) {
  Block& block = blocks_[number(array)];
  if (block.is_shared()) {
    block = {words, true};
  } else {
    std::memcpy(block.bytes(), words, static_cast<std::size_t>(program_->array(array).bytes));
  }
}

}  // namespace wafersim

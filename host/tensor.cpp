#include "host/tensor.hpp"

#include <algorithm>

#include "models/engine/arena.hpp"

namespace wafersim {

Tensor::Tensor(std::int64_t size) : size_(size) {
  const std::size_t bytes = static_cast<std::size_t>(size) * sizeof(Word);
  words_ = {static_cast<Word*>(large_block_resource().allocate(bytes)),
            [bytes](Word* words) { large_block_resource().deallocate(words, bytes); }};
  std::uninitialized_value_construct_n(words_.get(), size);
}

Tensor::Tensor(std::span<const Word> words) : Tensor(std::ssize(words)) {
  std::ranges::copy(words, words_.get());
}

Tensor Tensor::repeated(std::span<const Word> per_pe) {
  Tensor tensor(per_pe);
  tensor.repeated_ = true;
  return tensor;
}

HostView Tensor::view(TensorShape shape, Order order) const {
  if (repeated_) {
    return {.words = words_, .element_stride = 1, .immutable = true};
  }
  // An axis of one entry is either that short or broadcast along.
  return {.words = words_,
          .column_stride = shape.width > 1 ? shape.index(order, 1, 0, 0) : 0,
          .row_stride = shape.height > 1 ? shape.index(order, 0, 1, 0) : 0,
          .element_stride = shape.index(order, 0, 0, 1)};
}

}  // namespace wafersim

// A host array for copies: one 32-bit slot per element, also for 16-bit data. Copying a Tensor
// shares its slots, so a pending command keeps them alive.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "models/io/command.hpp"

namespace wafersim {

// The extents of a copy's host array.
struct TensorShape {
  int width = 1;
  int height = 1;
  // Elements per PE.
  std::int64_t length = 1;

  [[nodiscard]] std::int64_t size() const { return length * width * height; }
  // The slot of element `k` of the PE in column `x` and row `y` of the region.
  [[nodiscard]] std::int64_t index(Order order, std::int64_t x, std::int64_t y,
                                   std::int64_t k) const {
    return order == Order::kRowMajor ? (((y * width) + x) * length) + k
                                     : y + (height * (x + (width * k)));
  }
};

class Tensor {
 public:
  // Of zeros.
  explicit Tensor(std::int64_t size);
  explicit Tensor(std::span<const Word> words);
  // Stands for an array that gives every PE these same words, which the PEs then share. For H2D.
  static Tensor repeated(std::span<const Word> per_pe);

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] bool is_repeated() const { return repeated_; }
  // Those of a repeated tensor must not be changed.
  [[nodiscard]] std::span<Word> words() const {
    return {words_.get(), static_cast<std::size_t>(size_)};
  }
  [[nodiscard]] Word& operator[](std::int64_t index) const {
    return words()[static_cast<std::size_t>(index)];
  }
  [[nodiscard]] HostView view(TensorShape shape, Order order) const;

 private:
  std::shared_ptr<Word> words_;
  std::int64_t size_;
  bool repeated_ = false;
};

}  // namespace wafersim

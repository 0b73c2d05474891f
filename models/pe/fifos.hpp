// The state of a PE's FIFOs: ring buffers in its memory that operations push to and pop from.
#pragma once

#include <cstdint>

#include "models/pe/core.hpp"

namespace wafersim {

class FifoState {
 public:
  explicit FifoState(const Program::FifoInfo& info) : info_(info) {}

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int element_bytes() const { return info_.element_bytes; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool full() const { return size_ == capacity(); }
  // An operation found it so. The push or pop that relieves it will activate the FIFO's task.
  void note_empty() { was_empty_ = true; }
  void note_full() { was_full_ = true; }

  void push(PeCore& core, Word element) {
    store_element(core.memory.write(info_.storage.id) + offset(size_++), element_bytes(), element);
    write_length -= write_length > 0 && write_length != kEndless ? 1 : 0;
    relieve(core, was_empty_, info_.on_push);
  }

  Word pop(PeCore& core) {
    const Word element =
        load_element(core.memory.read(info_.storage.id) + offset(0), element_bytes());
    head_ = (head_ + 1) % capacity();
    --size_;
    read_length -= read_length > 0 && read_length != kEndless ? 1 : 0;
    relieve(core, was_full_, info_.on_pop);
    return element;
  }

  // The FIFO's extent as a source and as a destination. Each counts down as elements pass.
  int read_length = 0;
  int write_length = 0;

 private:
  [[nodiscard]] int capacity() const { return info_.storage.bytes / element_bytes(); }
  [[nodiscard]] std::ptrdiff_t offset(int index) const {
    return std::ptrdiff_t{(head_ + index) % capacity()} * element_bytes();
  }
  static void relieve(PeCore& core, bool& event, std::optional<TaskId> task) {
    if (std::exchange(event, false) && task) {
      core.tasks.activate(*task);
      core.call_main();
    }
  }

  const Program::FifoInfo& info_;
  int head_ = 0;
  int size_ = 0;
  bool was_empty_ = false;
  bool was_full_ = false;
};

}  // namespace wafersim

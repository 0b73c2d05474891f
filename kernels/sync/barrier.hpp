// A barrier over the whole rectangle. One token is relayed west along each row and then north up
// column 0. PE (0, 0) answers with a multicast down column 0 and east along every row.
#pragma once

#include <array>

#include "models/wafer.hpp"

namespace wafersim {

class Barrier {
 public:
  // Rows and the column each alternate between two colors.
  struct Resources {
    std::array<Color, 2> row;
    std::array<Color, 2> column;
    Color release;
    // For the row, the column and the release, as input and output queues alike.
    std::array<QueueId, 3> queues;
    // Run when the row stage, the column stage and the release are done.
    std::array<TaskId, 3> tasks;
  };

  // `on_release` runs on each PE when the multicast reaches it.
  Barrier(Wafer& wafer, Program& program, const Resources& resources, LocalTask on_release);
  Barrier(const Barrier&) = delete;
  Barrier& operator=(const Barrier&) = delete;
  ~Barrier() = default;

  // Returns at once.
  void arrive(Pe& pe) const;

 private:
  void route(Wafer& wafer, Coord at) const;
  void relay(Pe& pe, std::size_t stage, int position, int count) const;
  void release(Pe& pe) const;

  Resources resources_;
  Size size_;
  Array<Word> token_;
};

}  // namespace wafersim

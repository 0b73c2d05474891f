// The vendor's allreduce2R1E: an f32 sum over the whole rectangle, which also serves as a barrier.
// Its three stages share one color, which is torn down and rerouted between them. The PEs of each
// row send in turn to the east end, those of each column to the south end, and the south-east PE
// broadcasts the total.
#pragma once

#include "models/wafer.hpp"

namespace wafersim {

class Allreduce {
 public:
  struct Resources {
    // It must have a switch.
    Color color;
    // As input and output queue alike.
    QueueId queue;
    // Runs when a PE has both done its part of a stage and seen that stage's teardown.
    TaskId join;
  };

  // Sums `values` in place. `on_done` runs on each PE once it holds the total.
  Allreduce(Wafer& wafer, Program& program, const Resources& resources, Array<float> values,
            LocalTask on_done);
  Allreduce(const Allreduce&) = delete;
  Allreduce& operator=(const Allreduce&) = delete;
  ~Allreduce() = default;

  // Returns at once. A launch that sends nothing before the sum can promise to go in legs.
  void arrive(Pe& pe) const;
  [[nodiscard]] Coord broadcaster() const { return {size_.width - 1, size_.height - 1}; }

 private:
  // NOLINTNEXTLINE(performance-enum-size): it lies in PE memory, whose smallest word this is.
  enum class Stage : std::uint16_t { kRows, kColumns, kBroadcast, kDone };

  void end_stage(Pe& pe) const;
  Task run_stage(Pe& pe) const;
  Task reduce(Pe& pe, int position, int count, Port onward) const;
  Task broadcast(Pe& pe) const;
  Task reroute(Pe& pe, ColorConfig config) const;
  [[nodiscard]] FabricIn input() const;
  [[nodiscard]] Instruction send_values() const;
  [[nodiscard]] Instruction send_control(ControlWord word) const;

  Resources resources_;
  Size size_;
  Array<float> values_;
  Array<Stage> stage_;
  LocalTask on_done_;
};

}  // namespace wafersim

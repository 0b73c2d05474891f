// The hypersparse product as every PE runs it, and its routes. It exports f_spmv, which computes y
// from the arrays that the host has filled.
#pragma once

#include "kernels/spmv/column_phase.hpp"
#include "kernels/spmv/matrix/distribute.hpp"
#include "kernels/spmv/row_phase.hpp"
#include "kernels/sync/stopwatch.hpp"

namespace wafersim::spmv {

class PeProgram {
 public:
  PeProgram(Wafer& wafer, Program& program, const Distribution& placed);

  [[nodiscard]] const Arrays& arrays() const { return arrays_; }
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }
  // From the first PE starting f_spmv to the last finishing it.
  [[nodiscard]] Cycles kernel_cycles() const { return window_.length(); }

 private:
  void start(Pe& pe);
  void finish(Pe& pe);

  Arrays arrays_;
  ScalarCosts costs_;
  Traffic traffic_;
  Window window_;
  ColumnPhase columns_;
  RowPhase rows_;
};

}  // namespace wafersim::spmv

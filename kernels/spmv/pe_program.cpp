#include "kernels/spmv/pe_program.hpp"

#include <algorithm>

namespace wafersim::spmv {

PeProgram::PeProgram(Wafer& wafer, Program& program, const Distribution& placed)
    : arrays_(program, placed.load.maxima, placed.partition.blocking()),
      costs_(wafer.config().pe.costs),
      columns_(wafer, program,
               {wafer.size(), arrays_, costs_, column_streams(wafer.config()), traffic_,
                [this](Pe& pe) { rows_.start(pe); }}),
      rows_(wafer, program,
            {wafer.size(), arrays_, costs_, row_streams(wafer.config()), traffic_,
             [this](Pe& pe) { finish(pe); }}) {
  program.export_function("f_spmv", [this](Pe& pe) {
    start(pe);
    return Task{};
  });
}

void PeProgram::start(Pe& pe) {
  window_.open(pe);
  const auto clear = [&](Array<float> array, int count) {
    std::fill_n(pe.edit(array).begin(), count, 0.0F);
    pe.charge(costs_.clear * count);
  };
  const int rows = pe.load(arrays_.counts, Arrays::kRowCount);
  if (rows > 0) {
    pe.compute({Op::kMov16, arrays_.accumulator_rows().dsd(0, rows), arrays_.rows.dsd(0, rows)});
  }
  clear(arrays_.y, arrays_.y.size());
  clear(arrays_.accumulator(kFalling), rows);
  clear(arrays_.accumulator(kRising), rows);
  rows_.prepare(pe);
  columns_.start(pe);
}

void PeProgram::finish(Pe& pe) {
  window_.close(pe);
  pe.unblock_cmd_stream();
}

}  // namespace wafersim::spmv

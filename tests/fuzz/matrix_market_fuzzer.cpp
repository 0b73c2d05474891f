// Reads the input as a Matrix Market file.
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

#include "fuzzer.hpp"
#include "kernels/spmv/matrix/matrix_market.hpp"

void wafersim::try_input(const std::string& text) {
  static const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("matrix", 0));
  std::ofstream(path, std::ios::binary) << text;
  const spmv::SparseMatrix matrix = spmv::read_matrix_market(path);
  for (const spmv::Entry& entry : matrix.entries()) {
    demand_that(entry.row < matrix.rows() && entry.col < matrix.cols(), "entries lie inside");
    demand_that(std::isfinite(entry.value), "values are finite");
  }
}

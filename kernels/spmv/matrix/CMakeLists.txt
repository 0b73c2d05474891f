# The host's side of spmv. It needs no SystemC, so its tests link only this.
add_library(
  wafersim_matrix STATIC
  balance.cpp
  distribute.cpp
  fit.cpp
  forecast.cpp
  generate.cpp
  host_memory.cpp
  least_counts.cpp
  line_reader.cpp
  load.cpp
  matrix_market.cpp
  ordering.cpp
  partition.cpp
  reference_product.cpp
  sparse_matrix.cpp
  words.cpp)
target_link_libraries(wafersim_matrix PUBLIC wafersim_base PRIVATE fmt::fmt ZLIB::ZLIB)
wafersim_expose_headers(wafersim_matrix kernels)
# For inline helpers alone.
wafersim_expose_headers(wafersim_matrix models)
wafersim_export(matrix)

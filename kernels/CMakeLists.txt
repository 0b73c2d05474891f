add_subdirectory(spmv/matrix)
wafersim_layer(
  kernels WHOLE
  SOURCES
    kernel.cpp
    simulate.cpp
    sync/barrier.cpp
    sync/stopwatch.cpp
    bandwidth_test/bandwidth_test.cpp
  USES wafersim_host wafersim_matrix)

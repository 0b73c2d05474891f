wafersim_test(kernels SOURCES collective_test.cpp reference_kernels_test.cpp spmv_parts_test.cpp
                              spmv_test.cpp traffic_test.cpp USES wafersim_study)
add_dependencies(kernels_test wafersim)

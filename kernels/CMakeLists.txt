add_subdirectory(spmv/matrix)
wafersim_layer(kernels WHOLE SOURCES kernel.cpp USES wafersim_host wafersim_matrix)

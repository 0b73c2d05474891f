target_sources(wafersim_kernels PRIVATE matvec.cpp)

target_sources(wafersim_kernels PRIVATE color_swap.cpp)

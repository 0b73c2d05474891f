target_sources(wafersim_kernels PRIVATE barrier.cpp stopwatch.cpp)

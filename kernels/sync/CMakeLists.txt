target_sources(wafersim_kernels PRIVATE allreduce.cpp barrier.cpp stopwatch.cpp)

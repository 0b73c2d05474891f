target_sources(wafersim_kernels PRIVATE collective.cpp estimate.cpp line_reduce.cpp line_tree.cpp)

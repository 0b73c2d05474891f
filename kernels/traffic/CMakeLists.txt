target_sources(wafersim_kernels PRIVATE sink.cpp source.cpp terminals.cpp traffic.cpp)

wafersim_layer(kernels WHOLE SOURCES kernel.cpp USES wafersim_host)

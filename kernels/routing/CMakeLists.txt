target_sources(wafersim_kernels PRIVATE coloring.cpp detour.cpp routing.cpp trees.cpp)
target_link_libraries(wafersim_kernels PRIVATE Boost::headers)

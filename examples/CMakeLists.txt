# Each folder is a project of its own, which tests/install builds. This target is for scripts/lint.
add_library(examples OBJECT EXCLUDE_FROM_ALL own_kernel/main.cpp own_kernel/ping.cpp
                                             tlm_platform/platform.cpp)
target_link_libraries(examples PRIVATE wafersim::cli wafersim::tlm)

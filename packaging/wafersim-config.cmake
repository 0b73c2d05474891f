# What find_package(wafersim) reads.

if(NOT TARGET wafersim::systemc)
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/wafersim-targets.cmake)

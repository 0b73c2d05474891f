cmake_minimum_required(VERSION 3.25)
project(
  wafersim
  VERSION 0.1.0
  DESCRIPTION "A discrete-event simulator of a wafer-scale engine and its host link"
  LANGUAGES CXX)

option(WAFERSIM_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WAFERSIM_INSTALL "Install and package wafersim" ${PROJECT_IS_TOP_LEVEL})
option(WAFERSIM_WERROR "Treat compiler warnings as errors" OFF)
option(WAFERSIM_LTO "Optimize across files in Release builds" ON)
option(WAFERSIM_SANITIZE "Build with ASan, UBSan and the fuzz targets; needs Clang" OFF)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/targets.cmake)

# From the bottom up: a layer can use only those that come before it.
add_subdirectory(base)
add_subdirectory(models)
add_subdirectory(host)
add_subdirectory(kernels)
add_subdirectory(study)
add_subdirectory(cli)

if(WAFERSIM_INSTALL)
  include(cmake/install.cmake)
  include(packaging/deb.cmake)
endif()

if(WAFERSIM_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

if(WAFERSIM_LINT_FOLDERS)
  include(cmake/lint.cmake)
endif()

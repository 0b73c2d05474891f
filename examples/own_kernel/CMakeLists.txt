# A program with all of wafersim's commands and kernels, and one kernel more.
cmake_minimum_required(VERSION 3.25)
project(own_kernel LANGUAGES CXX)

set(WAFERSIM_GIT_URL "" CACHE STRING "Build wafersim from here, not from an installed copy")
if(WAFERSIM_GIT_URL)
  include(FetchContent)
  # A real project names a release or a commit as the tag.
  FetchContent_Declare(wafersim GIT_REPOSITORY ${WAFERSIM_GIT_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(wafersim)
else()
  find_package(wafersim 0.1 REQUIRED)
endif()

add_executable(pingsim main.cpp ping.cpp)
target_link_libraries(pingsim PRIVATE wafersim::cli)

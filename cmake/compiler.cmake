# The language standard, optimization and warnings of every target.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${WAFERSIM_WERROR})

# Most of a file's compile time goes to library headers, so files are compiled in batches.
# These stay out of the cache, where they would reach a project that includes this one.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)
endif()

# Contraction into fused multiply-adds would make simulated arithmetic depend on the host.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # These versions report overlaps inside correct std::string code.
  add_compile_options(-Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # It takes a source file in a batch for a header.
  add_compile_options(-Wno-subobject-linkage)
endif()

if(WAFERSIM_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  # Checked loops cannot be vectorized, which Clang would report for each `omp simd`.
  add_compile_options(${sanitizers} -O1 -gline-tables-only -Wno-pass-failed)
  # ASan loses track of the stack at SystemC's first switch of coroutines, and then reports errors
  # that are none. The standard library's own checks cover arrays there, and those in arenas.
  add_compile_options("SHELL:-mllvm -asan-stack=0" -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

if(WAFERSIM_LTO)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()

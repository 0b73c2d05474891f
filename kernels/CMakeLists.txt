add_subdirectory(spmv/matrix)
wafersim_layer(
  kernels WHOLE
  SOURCES
    footprint.cpp
    inspect.cpp
    kernel.cpp
    needs.cpp
    simulate.cpp
  USES wafersim_host wafersim_matrix)

# Each of these folders adds its own sources.
file(GLOB kernel_folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS kernel_folders)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
# As in models/, whose code for starting a transfer the kernels inline.
target_compile_options(wafersim_kernels PRIVATE -fno-tree-slp-vectorize)

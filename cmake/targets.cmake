# The kinds of target in this project: layers and programs.

# Lets `target` and its users include the top-level `folder`. The repository's root is on no include
# path, so including a layer that a target does not use fails to compile.
function(wafersim_expose_headers target folder)
  set(root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# Offers the library wafersim_NAME to other projects as wafersim::NAME, installed or not.
function(wafersim_export name)
  set(target wafersim_${name})
  add_library(wafersim::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY WAFERSIM_LIBRARIES ${target})
  # Their kernels, and the inline code that they compile, must round as the library does.
  target_compile_options(${target} INTERFACE -ffp-contract=off)
  if(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE AND CMAKE_BUILD_TYPE STREQUAL Release)
    target_link_options(${target} INTERFACE $<INSTALL_INTERFACE:-flto=auto>)
    if(WAFERSIM_TESTS)
      # So that the tests can link without compiling the library again.
      target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-ffat-lto-objects>)
    endif()
  endif()
endfunction()

# SystemC's own main() is never run, but its call to sc_main() must still resolve.
set(WAFERSIM_OWN_MAIN "LINKER:--defsym=sc_main=main")

# wafersim_layer(NAME [WHOLE] SOURCES file... USES target...)
#
# Makes the static library wafersim_NAME of the top-level folder NAME. WHOLE links every one of its
# files into programs, for code that nothing refers to because it registers itself.
function(wafersim_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WHOLE" "" "SOURCES;USES")
  set(target wafersim_${name})
  foreach(used IN LISTS arg_USES)
    if(NOT TARGET ${used})
      message(FATAL_ERROR "${name} uses ${used}, which is neither a library nor a lower layer")
    endif()
  endforeach()

  add_library(${target} STATIC ${arg_SOURCES})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PUBLIC ${arg_USES})
  wafersim_expose_headers(${target} ${name})
  wafersim_export(${name})
  if(arg_WHOLE)
    target_link_options(${target} INTERFACE
                        "LINKER:--whole-archive,$<TARGET_FILE:wafersim::${name}>,--no-whole-archive")
  endif()
endfunction()

# wafersim_program(TARGET SOURCES file... USES target...)
#
# Makes an executable whose sources define main().
function(wafersim_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ${arg_USES})
  target_link_options(${target} PRIVATE ${WAFERSIM_OWN_MAIN})
endfunction()

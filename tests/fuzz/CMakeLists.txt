# wafersim_fuzzer(NAME target...)
#
# Makes NAME_fuzzer. Without WAFERSIM_SANITIZE the target is there only for scripts/lint to read.
function(wafersim_fuzzer name)
  if(WAFERSIM_SANITIZE)
    wafersim_program(${name}_fuzzer SOURCES ${name}_fuzzer.cpp USES ${ARGN})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
    target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
  endif()
endfunction()

wafersim_fuzzer(custom wafersim_study)
wafersim_fuzzer(matrix_market wafersim_matrix)
wafersim_fuzzer(quantity wafersim_base)
wafersim_fuzzer(range wafersim_study)

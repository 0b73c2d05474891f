if(NOT WAFERSIM_SANITIZE)
  return()
endif()

# wafersim_fuzzer(NAME target...)
#
# Makes NAME_fuzzer.
function(wafersim_fuzzer name)
  wafersim_program(${name}_fuzzer SOURCES ${name}_fuzzer.cpp USES ${ARGN})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

wafersim_fuzzer(custom wafersim_study)
wafersim_fuzzer(matrix_market wafersim_matrix)
wafersim_fuzzer(quantity wafersim_base)
wafersim_fuzzer(range wafersim_study)

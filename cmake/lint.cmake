# The files that scripts/lint gives to clang-tidy. Most of its time goes to library headers, so they
# are as few as can be: the product, the tests, and each file that has a program's entry point.

list(TRANSFORM WAFERSIM_LINT_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
foreach(source IN LISTS sources)
  file(STRINGS ${source} entry_point REGEX "^int (sc_)?main|\"fuzzer.hpp\"")
  if(entry_point)
    string(MAKE_C_IDENTIFIER ${source} group)
  elseif(source MATCHES "^tests/")
    set(group all_tests)
  else()
    set(group all_product)
  endif()
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

add_library(lint OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(lint PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(lint PRIVATE wafersim_cli wafersim_tlm wafersim_test_main)
target_include_directories(lint PRIVATE $<TARGET_PROPERTY:wafersim_study,INCLUDE_DIRECTORIES>)
target_compile_options(lint PRIVATE $<TARGET_PROPERTY:wafersim_study,COMPILE_OPTIONS>)
target_compile_definitions(lint PRIVATE $<TARGET_PROPERTY:sweep_test,COMPILE_DEFINITIONS>)

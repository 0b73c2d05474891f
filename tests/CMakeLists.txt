include(GoogleTest)

# An object, since main() in an archive could lose to the one in SystemC's library.
add_library(wafersim_test_main OBJECT main.cpp)
target_link_libraries(wafersim_test_main PUBLIC GTest::gtest GTest::gmock)
target_compile_definitions(
  wafersim_test_main PUBLIC WAFERSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                            WAFERSIM_BINARY="${PROJECT_BINARY_DIR}/wafersim")
target_compile_options(wafersim_test_main PRIVATE -fno-lto)
wafersim_expose_headers(wafersim_test_main tests)

# wafersim_test_program(TARGET SOURCES file... USES target...)
#
# Makes an executable that takes far longer to optimize than to run.
function(wafersim_test_program target)
  wafersim_program(${target} ${ARGN})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1 -fno-lto>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # An archive's index also lists what was inlined, so ld can take a file of a whole layer twice.
    target_link_options(${target} PRIVATE -fno-lto LINKER:--allow-multiple-definition)
  endif()
endfunction()

# wafersim_test(NAME SOURCES file... USES target...)
#
# Makes the executable NAME_test. CTest gives each test its own process, because SystemC elaborates
# only once. A folder that runs WAFERSIM_BINARY adds add_dependencies(NAME_test wafersim).
function(wafersim_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  wafersim_test_program(${name}_test SOURCES ${arg_SOURCES} USES wafersim_test_main ${arg_USES})
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 300)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

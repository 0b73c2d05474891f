# Third-party libraries, all from the system. Imported targets keep their headers' warnings quiet.
# The installed CMake package reads this file too.

find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)

# SystemC links only with code that declares the C++ standard which the library was built with.
include(CheckCXXSourceCompiles)
block()
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_REQUIRED_LIBRARIES PkgConfig::SystemC)
  check_cxx_source_compiles(
    "#include <systemc>
     int sc_main(int, char**) { return 0; }"
    WAFERSIM_SYSTEMC_LINKS_AS_CXX20)
endblock()

add_library(wafersim::systemc INTERFACE IMPORTED)
target_link_libraries(wafersim::systemc INTERFACE PkgConfig::SystemC)
if(NOT WAFERSIM_SYSTEMC_LINKS_AS_CXX20)
  target_compile_definitions(wafersim::systemc INTERFACE SC_CPLUSPLUS=201703L)
endif()

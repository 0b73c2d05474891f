wafersim_layer(
  study
  SOURCES check_summary.cpp
          column.cpp
          describe.cpp
          figures.cpp
          json.cpp
          layers.cpp
          machine_keys.cpp
          output.cpp
          presets.cpp
          provenance.cpp
          result_json.cpp
          result_summary.cpp
          scenario.cpp
          yaml_reader.cpp
  USES wafersim_kernels nlohmann_json::nlohmann_json yaml-cpp)
target_link_libraries(wafersim_study PRIVATE Boost::headers)
target_compile_definitions(wafersim_study PUBLIC WAFERSIM_VERSION="${PROJECT_VERSION}")

file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
wafersim_embed(wafersim_study presets.inc ${presets})

add_subdirectory(runner)
add_subdirectory(sweep)
add_subdirectory(sensitivity)
add_subdirectory(report)
add_subdirectory(statistics)
add_subdirectory(trace)
add_subdirectory(validation)
add_subdirectory(manual)

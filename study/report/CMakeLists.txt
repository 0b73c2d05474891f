target_sources(wafersim_study PRIVATE curves.cpp heat_maps.cpp page.cpp run_report.cpp
                                      sweep_report.cpp tile_bins.cpp time_figures.cpp)

find_file(
  WAFERSIM_CHART_JS chart.min.js
  PATHS /usr/share/javascript/chart.js
  DOC "Chart.js 3 as one minified script, which every report carries" REQUIRED)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
wafersim_embed(wafersim_study report_assets.inc ${WAFERSIM_CHART_JS} ${here}/style.css
               ${here}/figures.js ${here}/curves.js ${here}/heatmap.js ${here}/phases.js
               ${here}/timeline.js)
# Chart.js is longer than the string that the standard obliges a compiler to accept.
target_compile_options(wafersim_study PRIVATE -Wno-overlength-strings)

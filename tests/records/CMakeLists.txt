wafersim_test(records SOURCES statistics_test.cpp trace_test.cpp USES fmt::fmt
              nlohmann_json::nlohmann_json)
add_dependencies(records_test wafersim)

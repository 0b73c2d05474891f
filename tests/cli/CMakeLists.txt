wafersim_test(cli SOURCES cli_test.cpp memory_test.cpp USES fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(cli_test wafersim)

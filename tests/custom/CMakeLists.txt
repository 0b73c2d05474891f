wafersim_test(custom SOURCES command_test.cpp diagnosis_test.cpp parts_test.cpp USES wafersim_study)
add_dependencies(custom_test wafersim)

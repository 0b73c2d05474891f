wafersim_test(host SOURCES buffer_test.cpp copy_test.cpp runtime_test.cpp USES wafersim_study)

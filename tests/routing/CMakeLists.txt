wafersim_test(routing SOURCES routing_test.cpp USES wafersim_study)

wafersim_test(base SOURCES keys_test.cpp quantity_test.cpp random_test.cpp text_test.cpp USES wafersim_base)

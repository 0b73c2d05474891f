wafersim_test(validation SOURCES command_test.cpp host_link_test.cpp machine_keys_test.cpp
              probe_kernel.cpp USES wafersim_study)
add_dependencies(validation_test wafersim)

wafersim_test_program(fickle_wafersim SOURCES ${PROJECT_SOURCE_DIR}/cli/main.cpp fickle_kernel.cpp
                      USES wafersim_cli)

wafersim_test(sweep SOURCES command_test.cpp plan_test.cpp USES wafersim_study)
target_compile_definitions(sweep_test PRIVATE WAFERSIM_FICKLE="$<TARGET_FILE:fickle_wafersim>")
add_dependencies(sweep_test fickle_wafersim)

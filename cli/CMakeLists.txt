wafersim_layer(
  cli
  SOURCES cli.cpp describe_command.cpp progress_line.cpp run_command.cpp
  USES wafersim_study CLI11::CLI11)

wafersim_program(wafersim SOURCES main.cpp USES wafersim_cli)
set_target_properties(wafersim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

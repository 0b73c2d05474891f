wafersim_layer(
  cli
  SOURCES bash_completion.cpp check_command.cpp cli.cpp describe_command.cpp man_page.cpp
          progress_bar.cpp progress_line.cpp
          run_command.cpp sensitivity_command.cpp status_line.cpp study_commands.cpp
          sweep_command.cpp validate_command.cpp
  USES wafersim_study CLI11::CLI11 Boost::headers)
target_link_options(wafersim_cli INTERFACE ${WAFERSIM_OWN_MAIN})

wafersim_program(wafersim SOURCES main.cpp USES wafersim_cli)
set_target_properties(wafersim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

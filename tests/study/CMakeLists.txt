wafersim_test(
  study
  SOURCES describe_test.cpp output_test.cpp result_test.cpp scenario_test.cpp toy_kernels.cpp
          yaml_reader_test.cpp
  USES wafersim_study)

wafersim_test(
  host
  SOURCES buffer_test.cpp
          copy_test.cpp
          layout_test.cpp
          runtime_test.cpp
          spin_limit_test.cpp
          tlm_bridge_test.cpp
  USES wafersim_study wafersim_tlm)

target_sources(
  wafersim_kernels
  PRIVATE binary.cpp
          custom.cpp
          expression.cpp
          host_script.cpp
          interpreter.cpp
          node.cpp
          plan.cpp
          queues.cpp
          read_flows.cpp
          read_host.cpp
          read_programs.cpp
          read_variables.cpp
          region.cpp
          wiring.cpp)

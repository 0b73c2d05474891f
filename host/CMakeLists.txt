wafersim_layer(
  host
  SOURCES
    command_checks.cpp
    diagnosis.cpp
    obstacles.cpp
    runtime.cpp
    session.cpp
    tensor.cpp
    wait_cycle.cpp
    wait_text.cpp
    waits.cpp
  USES wafersim_models Boost::headers)

add_subdirectory(tlm)

wafersim_layer(
  host
  SOURCES
    command_checks.cpp
    diagnosis.cpp
    runtime.cpp
    session.cpp
    tensor.cpp
  USES wafersim_models)

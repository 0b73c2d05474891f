wafersim_test(
  models
  SOURCES
    burst_test.cpp
    engine_test.cpp
    lease_test.cpp
    observed.cpp
    pipe_test.cpp
    program_test.cpp
    random_neighbors.cpp
    random_routes.cpp
    random_workload.cpp
    router_test.cpp
    strips_test.cpp
    switch_test.cpp
    task_test.cpp
    vector_test.cpp
  USES wafersim_study)

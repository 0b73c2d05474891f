target_sources(
  wafersim_study
  PRIVATE child.cpp
          digest.cpp
          figures.cpp
          interrupt.cpp
          plan.cpp
          point.cpp
          range.cpp
          ranking_output.cpp
          resources.cpp
          runner.cpp
          sensitivity.cpp
          slurm.cpp
          slurm_batch.cpp
          store.cpp
          subprocess.cpp
          table.cpp)
target_link_libraries(wafersim_study PRIVATE Boost::headers)

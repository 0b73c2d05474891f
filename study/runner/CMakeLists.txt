target_sources(
  wafersim_study
  PRIVATE child.cpp
          digest.cpp
          interrupt.cpp
          point.cpp
          resources.cpp
          result_list.cpp
          runner.cpp
          slurm.cpp
          slurm_batch.cpp
          subprocess.cpp)

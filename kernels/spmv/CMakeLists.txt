target_sources(
  wafersim_kernels
  PRIVATE arrays.cpp
          column_phase.cpp
          matrix_source.cpp
          pe_program.cpp
          row_phase.cpp
          spmv.cpp
          transfers.cpp)

wafersim_test(
  matrix
  SOURCES balance_test.cpp
          distribute_test.cpp
          forecast_test.cpp
          generate_test.cpp
          line_reader_test.cpp
          matrix_market_test.cpp
          ordering_test.cpp
          partition_test.cpp
          public_matrices_test.cpp
          radix_sort_test.cpp
          reference_product_test.cpp
  USES wafersim_matrix ZLIB::ZLIB)

target_sources(wafersim_study PRIVATE ranking_output.cpp sensitivity.cpp)

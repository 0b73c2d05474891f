target_sources(wafersim_study PRIVATE axis.cpp plan.cpp range.cpp store.cpp table.cpp)

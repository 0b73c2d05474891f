target_sources(wafersim_study PRIVATE case.cpp reading.cpp score.cpp score_output.cpp)

file(GLOB cases CONFIGURE_DEPENDS cases/*.yaml)
wafersim_embed(wafersim_study cases.inc ${cases})

target_sources(wafersim_study PRIVATE declarations.cpp reference.cpp schema.cpp starter.cpp)

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*/*.yaml)
wafersim_embed(wafersim_study examples.inc ${examples})

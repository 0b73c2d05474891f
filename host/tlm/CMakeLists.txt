# A library of its own, since only platforms need TLM's large headers.
add_library(wafersim_tlm STATIC bridge.cpp)
target_link_libraries(wafersim_tlm PUBLIC wafersim_host)
wafersim_export(tlm)

wafersim_layer(models SOURCES placement.cpp USES wafersim_base wafersim::systemc)

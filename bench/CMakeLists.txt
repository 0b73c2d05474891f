wafersim_program(bandwidth_floor SOURCES floor.cpp USES wafersim_base wafersim::systemc)

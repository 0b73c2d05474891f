wafersim_layer(host SOURCES command_record.hpp USES wafersim_models)
set_target_properties(wafersim_host PROPERTIES LINKER_LANGUAGE CXX)

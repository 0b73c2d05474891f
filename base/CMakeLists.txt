wafersim_layer(base SOURCES keys.cpp quantity.cpp setting.cpp suggest.cpp value.cpp USES fmt::fmt)

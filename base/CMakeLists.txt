wafersim_layer(base SOURCES keys.cpp quantity.cpp setting.cpp suggest.cpp text.cpp value.cpp
               USES fmt::fmt)

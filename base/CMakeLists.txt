wafersim_layer(base SOURCES group_memory.cpp keys.cpp memory_ceiling.cpp quantity.cpp setting.cpp
                            suggest.cpp text.cpp value.cpp
               USES fmt::fmt)

target_sources(wafersim_study PRIVATE perfetto.cpp trace_files.cpp vcd.cpp waveform.cpp window.cpp)

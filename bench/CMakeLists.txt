# Benchmarks are made with wafersim_program() and use benchmark::benchmark.

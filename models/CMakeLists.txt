wafersim_layer(
  models
  SOURCES
    engine/arena.cpp
    engine/clock.cpp
    engine/engine.cpp
    engine/recycled.cpp
    engine/wheel.cpp
    fabric/beat.cpp
    fabric/chain.cpp
    fabric/color_config.cpp
    fabric/queue.cpp
    fabric/router.cpp
    fabric/router_glide.cpp
    fabric/router_lease.cpp
    fabric/router_pipes.cpp
    fabric/router_routes.cpp
    fabric/switch.cpp
    fabric/terrain.cpp
    fabric/train.cpp
    io/channel.cpp
    io/edge_buffer.cpp
    io/host_link.cpp
    io/outlets.cpp
    io/pacing.cpp
    io/phases.cpp
    io/row.cpp
    io/row_links.cpp
    io/timeline.cpp
    pe/alu.cpp
    pe/datapath.cpp
    pe/decoder.cpp
    pe/host_agent.cpp
    pe/math.cpp
    pe/memory.cpp
    pe/operation.cpp
    pe/pe.cpp
    pe/pe_step.cpp
    pe/pipes.cpp
    pe/program.cpp
    pe/ramp.cpp
    pe/runner.cpp
    pe/thread.cpp
    pe/thread_lease.cpp
    placement.cpp
    sprint.cpp
    wafer.cpp
    wafer_ahead.cpp
    wafer_promises.cpp
    wafer_run.cpp
    wafer_steps.cpp
    wafer_strips.cpp
  USES wafersim_base wafersim::systemc)

# For the ALU's `omp simd` loops, which need no OpenMP library.
target_compile_options(wafersim_models PRIVATE -fopenmp-simd)
# Packing neighboring fields into vectors stalls the stepping code on loads of what it just stored.
target_compile_options(wafersim_models PRIVATE -fno-tree-slp-vectorize)

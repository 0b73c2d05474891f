# A CS-2: one WSE-2 behind a network. Every other preset lies on this one.
#
# Beside each value is its source. "SDK" is https://sdk.cerebras.net, release 1.4.0. Names of the
# form owner/name are GitHub repositories. "FABRICA" is studies/wse3-characterization in
# luozoupi/FABRICA-CUDA2CSL-Optmization-Benchmark-and-Agentic-Framework.
fabric:
  clock: 850 MHz  # SDK, Bandwidth Test
  max_dims: [757, 996]  # SDK tutorials, on compiling for a real system
  colors: 24  # SDK, Task IDs
  hop_latency: 1  # SDK, Computing with Cerebras
  ramp_latency: 2  # spcl/spatial-collectives, generate_pre_order_2d.py
  credit_delay: 1  # assumed
  buffer_depth: 4  # assumed
  link_width: 1  # SDK, Computing with Cerebras
  filters: 6  # SDK release notes
  color_swap: true  # SDK, Advanced Features
  multiple_rx: true  # SDK, Builtins
  switch_rx_and_tx: false  # Cerebras/csl-examples, spmv-hypersparse
  colors_without_switch: []  # SDK, Builtins
  defects:
    tiles: []  # assumed: repairs hide defects from programs
    links: []  # assumed
    tile_rate: 0  # assumed
    link_rate: 0  # assumed
  die_edge:
    every: 0  # assumed: programs see one even mesh
    latency: 0  # assumed
pe:
  memory: 48 KiB  # SDK, Computing with Cerebras
  input_queues: [6, 6, 4, 4, 2, 2, 2, 2]  # SDK, DSDs
  output_queues: [2, 2, 6, 6, 2, 2]  # SDK, DSDs
  task_queue: 4  # assumed
  data_tasks: color  # SDK, Task IDs
  first_local_task: 0  # SDK, Task IDs
  free_microthreads: false  # SDK, DSDs
  fabric_inputs: 2  # assumed; SDK, DSDs allows more than one
  simd:
    basic16: 4  # SDK, language appendix
    basic32: 2  # SDK, language appendix
    special16: 1  # SDK, language appendix
    special32: 1  # SDK, language appendix
    multiply32: 1  # assumed; absent from the SIMD list of the SDK's language appendix
  costs:
    task_switch: 4  # assumed
    task_control: 1  # assumed
    vector_setup: 15  # assumed; FABRICA read 15 to 17 on WSE-3
    async_setup: 5  # Wang-oss-tech/csl-experiments: 201 cycles to send 196 words
    register_load: 4  # fitted, with register_setup and map_step, to the 772 cycles of matvec
    register_setup: 1  # fitted with register_load
    map_step: 1  # fitted with register_load
    bank_conflict: 2  # assumed, as FABRICA measured on WSE-3
    integer_op: 1  # assumed, as FABRICA measured on WSE-3
    float_op: 2  # assumed, as FABRICA measured on WSE-3
    memory_access: 2  # assumed
    branch: 3  # assumed, as FABRICA measured on WSE-3
    loop: 9  # assumed, as FABRICA measured on WSE-3
    divide: 40  # assumed
    sqrt: 101  # fitted with random to the Libraries example: 363 cycles a round
    transcendental: 120  # assumed
    random: 120  # fitted with sqrt; that example fixes only 2 x random + sqrt
    timestamp: 5  # assumed; with register_setup, the 6 cycles that pr0f3ss/SpMM_Cerebras read
    route_write: 4  # assumed
    command: 270  # fitted to Sameeranjoshi/csl-examples: 649 cycles for the Bandwidth Test
    copy_end: 30  # assumed
memcpy:
  channels: 1  # SDK, Bandwidth Test
  max_channels: 16  # SDK, Tensor Streaming
  west_buf: 0  # SDK, Bandwidth Test
  east_buf: 0  # SDK, Bandwidth Test
  buffer_size: 46 KiB  # SDK, Bandwidth Test
  channel_rate: 7 Gbit/s  # SDK, Bandwidth Test
  channels_per_port: 1  # assumed
  port_rate: 100 Gbit/s  # assumed: no limit of its own
  d2h_efficiency: 1  # assumed
  h2d:
    pe_rate: 27.2 Gbit/s  # assumed: one word per cycle, as in the vendor's simulator
    row_rate: 27.2 Gbit/s  # assumed: turning to another PE costs nothing
  d2h:
    pe_rate: 8.3 Gbit/s  # fitted to Wang-oss-tech/csl-experiments, on the vendor's simulator
    row_rate: 27.2 Gbit/s  # assumed: turning to another PE costs nothing
  stall_tolerance: 10 us  # assumed
  restart_latency: 100 us  # assumed
  input_queues: 1  # SDK, Tensor Streaming
host:
  link_rate: 100 Gbit/s  # assumed: one of the system's 100 Gbit/s Ethernet links
  tcp_overhead: 200 us  # SDK, Bandwidth Test
  call_overhead: 0 us  # assumed
  copy_overhead: 0 us  # assumed
  staging_rate: null  # assumed: part of the channel rate
  blocking_returns: completed  # assumed from SDK, Bandwidth Test: each blocking call is a transaction
  send_buffer: 88 MB  # assumed, as on a CS-3

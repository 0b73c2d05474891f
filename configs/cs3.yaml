# A CS-3: one WSE-3 behind a network. It is clocked at 850 MHz, as the SDK's scripts assume.
#
# "HLRS" is docs/adr/ADR-008-host-wafer-transfer-and-timing.md in hlrs-fcg/cerebras-spmv.
machine: cs2
fabric:
  max_dims: [762, 1176]  # SDK tutorials, on compiling for a real system
  hop_latency: 2  # FABRICA, measured on a CS-3
  filters: 6  # assumed, as on WSE-2
  color_swap: false  # SDK, Advanced Features
  multiple_rx: false  # SDK, Builtins
  switch_rx_and_tx: true  # SDK, Libraries
  colors_without_switch: [10, 11, 14, 15, 18, 19, 22, 23]  # SDK, Builtins
pe:
  input_queues: [8, 8, 4, 4, 4, 4, 4, 4]  # SDK, DSDs
  output_queues: [8, 8, 8, 8, 8, 8, 8, 8]  # SDK, DSDs
  data_tasks: queue  # SDK, Task IDs
  first_local_task: 8  # SDK, Task IDs
  free_microthreads: true  # SDK, Microthreads
  fabric_inputs: 1  # SDK, DSDs
  simd:
    basic16: 5  # FABRICA: a CS-3 copies 4.82 per cycle, where the SDK's appendix says 8
    basic32: 2  # FABRICA: a CS-3 copies 2.44 per cycle, where the SDK's appendix says 4
    special16: 8  # SDK, language appendix
    special32: 4  # SDK, language appendix
  costs:
    vector_setup: 6  # fitted to FABRICA's traces of a send, a receive and an add
    timestamp: 10  # fitted to FABRICA's relay; with vector_setup, the 15 to 17 of a timed set-up
    command: 210  # fitted to hlrs-fcg/cerebras-spmv: 448 cycles for an empty launch on 4 x 4 PEs
memcpy:
  channel_rate: 9.04 Gbit/s  # HLRS: 1.13 GB/s on one channel
  channels_per_port: 4  # assumed; 2 and 8 fit the published figures as well
  port_rate: 20.8 Gbit/s  # fitted to HLRS: 5.15 GB/s on eight channels
  d2h_efficiency: 0.83  # fitted to HLRS: 0.89 GB/s outbound on one channel
  h2d:
    pe_rate: 2.64 Gbit/s  # fitted to HLRS: 0.33 GB/s in row-major order on one channel
    row_rate: 0.65 Gbit/s  # fitted to happyandslow/agent-memory: 5.18 GB/s into 64 rows
  d2h:
    pe_rate: 2.64 Gbit/s  # assumed, as inbound
    row_rate: 0.65 Gbit/s  # assumed, as inbound
  input_queues: 2  # SDK, Tensor Streaming
host:
  tcp_overhead: 109 us  # fitted to HLRS: 167 us for a blocking copy of one word to the host
  call_overhead: 13 us  # HLRS: the time for a blocking launch to return
  copy_overhead: 57 us  # HLRS: the upper end of 31 to 57 us per call
  staging_rate: 19.2 GB/s  # fitted to HLRS: 6.75 GB/s for one full rectangle on 16 channels
  blocking_returns: buffered  # HLRS: only a D2H proves completion
  send_buffer: 88 MB  # HLRS: a blocking H2D returns with 29% in flight, taken to be of 302 MB

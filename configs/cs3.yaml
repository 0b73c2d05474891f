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
    basic16: 8  # SDK, language appendix
    basic32: 4  # SDK, language appendix
    special16: 8  # SDK, language appendix
    special32: 4  # SDK, language appendix
memcpy:
  channel_rate: 9.04 Gbit/s  # HLRS: 1.13 GB/s on one channel
  input_queues: 2  # SDK, Tensor Streaming
host:
  tcp_overhead: 167 us  # HLRS: a blocking copy of one word to the host
  call_overhead: 13 us  # HLRS: the time for a blocking launch to return

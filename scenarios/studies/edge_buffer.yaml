# What is the smallest edge buffer that hides a transfer behind a kernel? While the PEs compute, the
# host streams their next input: 16 KiB for each of the 16 PEs in a row. A buffer column holds
# 46 KiB of a row's data, so ceil(256 / 46) = 6 columns hold it all. One channel is too slow
# to fill them in time, and then no buffer is enough.
#
#   wafersim sweep scenarios/studies/edge_buffer.yaml --out edge_buffer
machine: cs2
kernel:
  name: custom
  width: 16
  height: 8
  vars: {n: 4096, busy: 1_000_000}
  programs:
    - steps:
        - compute: {cycles: $busy}
        - recv: {flow: host, words: $n}
  host:
    - launch: {nonblock: true}
    - h2d: {words: $n, order: col_major, streaming: true, nonblock: true}
sweep:
  memcpy.channels: [1, 2]
  memcpy.west_buf: 0..10

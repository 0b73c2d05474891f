# How large must a copy be to fill the link, and how much does not waiting for each one help?
# With 16 x 16 PEs, kernel.pe_length is also the size of one copy in KiB.
#
#   wafersim sweep scenarios/studies/message_size.yaml --out message_size
machine: cs2
kernel:
  name: bandwidth_test
  width: 16
  height: 16
  loop_count: 16
sweep:
  memcpy.channels: [1, 8]
  kernel.nonblock: [true, false]
  kernel.pe_length: 1..8192 x2

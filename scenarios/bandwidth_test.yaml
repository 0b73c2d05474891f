# The vendor's bandwidth test as its page runs it: 5 words to each of 5 x 5 PEs.
machine: cs2
fabric:
  dims: [12, 7]
  offsets: [4, 1]
memcpy:
  channels: 1
  west_buf: 0
  east_buf: 0
kernel:
  name: bandwidth_test
  width: 5
  height: 5
  pe_length: 5

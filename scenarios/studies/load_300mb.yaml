# What is the fastest way to load 300 MB? Each of 250 x 250 PEs gets 1200 words of 4 bytes.
#
#   wafersim sweep scenarios/studies/load_300mb.yaml --out load_300mb
machine: cs3
kernel:
  name: bandwidth_test
  width: 250
  height: 250
  pe_length: 1200
sweep:
  memcpy.channels: [1, 2..16 step 2]
  kernel.strips: [1, 50]
  kernel.order: [col_major, row_major]

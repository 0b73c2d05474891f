# The case of the SDK's single-tile matvec page.
x-case:
  what: matvec, N = 25, on wse2-sim
  published: 772
  unit: cycles
  source: Sameeranjoshi/csl-examples@f939b2e:benchmarks/outputs/single-tile-matvec_output.txt
  group: wafer
  fitted: true
  bound: 1
  metric: max_cycles
machine: wse2-sim
kernel:
  name: matvec
  width: 2
  height: 2
  tile_size: 25
  iters: 1

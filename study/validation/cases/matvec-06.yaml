# The case of the SDK's single-tile matvec page.
x-case:
  what: matvec, N = 25, on cs3
  published: 783
  unit: cycles
  source: luozoupi/FABRICA-CUDA2CSL-Optmization-Benchmark-and-Agentic-Framework@c8730f3:docs/data/hw_vs_sim_full.csv
  group: wafer
  fitted: false
  bound: 2
  metric: max_cycles
machine: cs3
kernel:
  name: matvec
  width: 2
  height: 2
  tile_size: 25
  iters: 1

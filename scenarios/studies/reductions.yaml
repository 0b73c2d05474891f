# Which reduction wins at which length, on each chip? It sums a vector over a row of 64 PEs.
#
#   wafersim sweep scenarios/studies/reductions.yaml --out reductions
kernel:
  name: collective
  op: reduce
  width: 64
  height: 1
sweep:
  kernel.algorithm: [chain, two_phase, tree, star]
  machine: [cs2, cs3]
  kernel.length: 1..4096 x2

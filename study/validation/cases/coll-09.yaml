# A sum of 4,096 words over a row of 512 PEs, until the west end has it.
x-case:
  what: chain reduce, on wse2-sim
  published: 7218
  unit: cycles
  source: pr0f3ss/SpMM_Cerebras@a962552:src/mpi_collectives/reduce_0_pe/reduce_2colors_2phase/results.txt
  group: wafer
  fitted: true
  bound: 2
  metric: kernel_cycles
machine: wse2-sim
kernel:
  name: collective
  width: 512
  height: 1
  op: reduce
  length: 4096
  algorithm: chain

# One row-major copy of 196 words per PE. The source reads its length from one PE's trace.
x-case:
  what: row-major H2D, 4 x 4 PEs, on wse2-sim
  published: 3408
  unit: cycles
  source: Wang-oss-tech/csl-experiments@b6b608d:gemm/summa_manual_multicasting_pipelined_doubleColor/task_timeline_output.txt
  group: wafer
  fitted: true
  bound: 2
  commands: [0, 0]
  until: completed
machine: wse2-sim
kernel:
  name: custom
  width: 4
  height: 4
  host:
    - h2d: {words: 196}

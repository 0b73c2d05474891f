# After a clock sync the host queues tic, a function that returns at once, and toc.
x-case:
  what: empty launch, 4 x 4 PEs, on cs3
  published: 448
  unit: cycles
  source: hlrs-fcg/cerebras-spmv@04f6378:docs/results.md
  group: wafer
  fitted: true
  bound: 1
  metric: cycles_send
machine: cs3
kernel:
  name: bandwidth_test
  width: 4
  height: 4
  pe_length: 1
  direction: none

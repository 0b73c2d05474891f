# After a clock sync the host queues tic, a function that returns at once, and toc. The number of
# channels is assumed.
x-case:
  what: empty launch, 742 x 1155 PEs, on cs3
  published: 4843
  unit: cycles
  source: hlrs-fcg/cerebras-spmv@04f6378:docs/results.md
  group: wafer
  fitted: false
  bound: 3
  metric: cycles_send
machine: cs3
memcpy: {channels: 16}
kernel:
  name: bandwidth_test
  width: 742
  height: 1155
  pe_length: 1
  direction: none

# The case of the SDK's Bandwidth Test page. Nearly all of it is the cost of three commands.
x-case:
  what: bandwidth test, 5 x 5 PEs, on wse2-sim
  published: 649
  unit: cycles
  source: Sameeranjoshi/csl-examples@f939b2e:benchmarks/outputs/bandwidthTest_output.txt
  group: wafer
  fitted: true
  bound: 1
  metric: cycles_send
machine: wse2-sim
kernel:
  name: bandwidth_test
  width: 5
  height: 5
  pe_length: 5

# The case of the SDK's hypersparse SpMV page. Its matrix is the vendor's, and is not shipped.
x-case:
  what: SpMV, 108 entries, on wse2-sim
  published: 5111
  unit: cycles
  source: Sameeranjoshi/csl-examples@f939b2e:benchmarks/outputs/spmv-hypersparse_output.txt
  group: wafer
  fitted: true
  bound: 2
  needs_matrix: rmat4.4x4.lb.mtx
  metric: cycles_send
machine: wse2-sim
kernel:
  name: spmv
  width: 4
  height: 4

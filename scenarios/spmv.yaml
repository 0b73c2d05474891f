# The vendor's hypersparse SpMV at the size of its example: 16 x 16 with 108 entries, on 4 x 4 PEs
# and one channel. For a matrix of your own, add --set kernel.matrix=FILE.
machine: cs2
kernel:
  name: spmv
  width: 4
  height: 4
  matrix: matrices/rmat16.mtx

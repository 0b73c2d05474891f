# How many PEs does one sparse product need, and what does balancing gain? The matrix is R-MAT, so
# its first rows and columns hold most of the entries. For your own, add --set kernel.matrix=FILE.
#
#   wafersim sweep scenarios/studies/spmv_grid.yaml --out spmv_grid
machine: cs2
kernel:
  name: spmv
  generate: {kind: rmat, rows: 2048, nnz: 16_000}
sweep:
  kernel.balance: [false, true]
  kernel.width: [4, 8, 16, 32]
  kernel.height: 4..32 x2

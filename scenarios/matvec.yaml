# The vendor's single-tile matvec as its page runs it: N = 25 on 2 x 2 PEs. The page's fabric,
# [9, 4], is the default.
machine: cs2
kernel:
  name: matvec
  width: 2
  height: 2
  tile_size: 25
  iters: 1

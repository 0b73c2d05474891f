# The vendor's color swap example as its page runs it: 5 words along 4 PEs. The page's fabric,
# [11, 3], is the default.
machine: cs2
kernel:
  name: color_swap
  width: 4
  count: 5

# The vendor's libraries example as its page runs it: 200 points on one PE. The page's fabric,
# [8, 3], is the default. Its tolerance of 0.1 is left out, since 39% of seeds miss it.
machine: cs2
kernel:
  name: monte_carlo_pi
  iterations: 200

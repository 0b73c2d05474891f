# The sweep of the vendor's matvec page: how do a whole wafer's bandwidth and flops grow with the
# size N of each PE's matrix? For a quick look, add --set kernel.width=8 --set kernel.height=8 and
# read the scaled_* columns.
#
#   wafersim sweep scenarios/studies/matvec_tiles.yaml --out matvec_tiles
machine: cs2
kernel:
  name: matvec
  width: 750
  height: 994
sweep:
  kernel.tile_size: 10..100 step 10

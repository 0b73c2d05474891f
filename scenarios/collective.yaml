# A sum of 4,096 words over a row of 512 PEs, the case with published times for the vendor's
# simulator. Those are for two_phase with group_size 2, 32 and 512; the last is a chain.
machine: wse2-sim
kernel:
  name: collective
  width: 512
  height: 1
  op: reduce
  algorithm: auto
  length: 4096

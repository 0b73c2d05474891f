# 302 MB to 256 x 256 PEs. Host time runs until a one-word D2H behind it returns, less that D2H
# alone. The source gives no size or number of strips; these are assumed.
x-case:
  what: H2D, 32 strips, 8 channels
  published: 5.15
  unit: GB/s
  source: hlrs-fcg/cerebras-spmv@04f6378:docs/adr/ADR-008-host-wafer-transfer-and-timing.md
  group: host
  fitted: true
  bound: 1
  commands: [0, -2]
  less: [-1, -1]
machine: cs3
memcpy: {channels: 8}
kernel:
  name: custom
  width: 256
  height: 256
  host:
    - h2d: {words: 1152, order: col_major, strips: 32, nonblock: true}
    - d2h: {words: 1, at: [0, 0]}  # closes the copies
    - d2h: {words: 1, at: [0, 0]}  # the same alone

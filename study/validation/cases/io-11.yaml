# 302 MB to 256 x 256 PEs. Host time runs until a one-word D2H behind it returns, less that D2H
# alone.
x-case:
  what: H2D, row-major rectangle, 1 channel
  published: 0.33
  unit: GB/s
  source: hlrs-fcg/cerebras-spmv@04f6378:docs/vendor-claims-vs-measurements.md
  group: host
  fitted: true
  bound: 1
  commands: [0, -2]
  less: [-1, -1]
machine: cs3
memcpy: {channels: 1}
kernel:
  name: custom
  width: 256
  height: 256
  host:
    - h2d: {words: 1152, order: row_major, nonblock: true}
    - d2h: {words: 1, at: [0, 0]}  # closes the copies
    - d2h: {words: 1, at: [0, 0]}  # the same alone

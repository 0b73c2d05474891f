# 302 MB from 256 x 256 PEs. Host time runs until a one-word D2H behind it returns, less that D2H
# alone. The source gives no size; this is assumed.
x-case:
  what: D2H, col-major rectangle, 8 channels
  published: 3.8
  unit: GB/s
  source: hlrs-fcg/cerebras-spmv@04f6378:docs/adr/ADR-008-host-wafer-transfer-and-timing.md
  group: host
  fitted: false
  bound: 8
  commands: [0, -2]
  less: [-1, -1]
machine: cs3
memcpy: {channels: 8}
kernel:
  name: custom
  width: 256
  height: 256
  host:
    - d2h: {words: 1152, order: col_major, nonblock: true}
    - d2h: {words: 1, at: [0, 0]}  # closes the copies
    - d2h: {words: 1, at: [0, 0]}  # the same alone

# Five arrays of 1,572,864 bytes in all, taken to be as equal as possible, each sent as 32 strips.
# Host time runs until a one-word D2H behind it returns, less that D2H alone.
x-case:
  what: H2D, 1.6 MB in 160 calls, 16 channels
  published: 9.864
  unit: ms
  source: hlrs-fcg/cerebras-spmv@04f6378:cluster/results/v2.0-data/2026-10-15_mtx_bcsstk01_65k.csv
  group: host
  fitted: false
  bound: 8
  commands: [0, -2]
  less: [-1, -1]
machine: cs3
memcpy: {channels: 16}
kernel:
  name: custom
  width: 256
  height: 256
  host:
    - h2d: {words: 2, order: col_major, strips: 32, nonblock: true}
    - repeat:
        times: 4
        steps: [h2d: {words: 1, order: col_major, strips: 32, nonblock: true}]
    - d2h: {words: 1, at: [0, 0]}  # closes the copies
    - d2h: {words: 1, at: [0, 0]}  # the same alone

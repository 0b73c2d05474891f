# Five arrays of 437,780,480 bytes in all, taken to be as equal as possible, each sent as 32 strips.
# Host time runs until a one-word D2H behind it returns, less that D2H alone.
x-case:
  what: H2D, 438 MB in 160 calls, 16 channels
  published: 38.368
  unit: ms
  source: hlrs-fcg/cerebras-spmv@04f6378:cluster/results/v2.0-data/2026-10-14_resident_65k.csv
  group: host
  fitted: false
  bound: 11
  commands: [0, -2]
  less: [-1, -1]
machine: cs3
memcpy: {channels: 16}
kernel:
  name: custom
  width: 256
  height: 256
  host:
    - repeat:
        times: 5
        steps: [h2d: {words: 334, order: col_major, strips: 32, nonblock: true}]
    - d2h: {words: 1, at: [0, 0]}  # closes the copies
    - d2h: {words: 1, at: [0, 0]}  # the same alone

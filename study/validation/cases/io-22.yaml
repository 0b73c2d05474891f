# Five arrays of 161,472 bytes in all, taken to be as equal as possible, each sent as 4 strips. Host
# time runs until a one-word D2H behind it returns, less that D2H alone.
x-case:
  what: H2D, 161 kB in 20 calls, 4 channels
  published: 0.993
  unit: ms
  source: hlrs-fcg/cerebras-spmv@04f6378:cluster/results/v2.0-data/2026-10-14_smoke16_resident.csv
  group: host
  fitted: false
  bound: 17
  commands: [0, -2]
  less: [-1, -1]
machine: cs3
memcpy: {channels: 4}
kernel:
  name: custom
  width: 4
  height: 4
  host:
    - repeat:
        times: 3
        steps: [h2d: {words: 505, order: col_major, strips: 4, nonblock: true}]
    - repeat:
        times: 2
        steps: [h2d: {words: 504, order: col_major, strips: 4, nonblock: true}]
    - d2h: {words: 1, at: [0, 0]}  # closes the copies
    - d2h: {words: 1, at: [0, 0]}  # the same alone

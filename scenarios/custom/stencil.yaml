# The traffic and arithmetic of a 7-point stencil in three dimensions. Each PE holds a column of nz
# cells. In every sweep it swaps that column with its four neighbors while it works on its own three
# terms, and then adds the four columns that arrived.
kernel:
  name: custom
  width: 8
  height: 8
  vars: {nz: 256, sweeps: 10}
  flows:
    east: {by: [1, 0]}
    west: {by: [-1, 0]}
    south: {by: [0, 1]}
    north: {by: [0, -1]}
  programs:
    - steps:
        - repeat:
            times: $sweeps
            steps:
              - together:
                  - send: {flow: east, words: $nz}
                  - send: {flow: west, words: $nz}
                  - send: {flow: south, words: $nz}
                  - send: {flow: north, words: $nz}
                  - recv: {flow: east, words: $nz}
                  - recv: {flow: west, words: $nz}
                  - recv: {flow: south, words: $nz}
                  - recv: {flow: north, words: $nz}
                  - compute: {op: fmacs, length: 3 * $nz}
              - repeat: {times: 4, steps: [{compute: {op: fmacs, length: $nz}}]}
  host:
    - h2d: {words: $nz, nonblock: true}
    - launch: {nonblock: true}
    - d2h: {words: $nz}

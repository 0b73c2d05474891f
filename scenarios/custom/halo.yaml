# A halo exchange: every PE swaps n words with each of its four neighbors, all at once.
# PEs on the border skip the sides that have no neighbor.
kernel:
  name: custom
  width: 16
  height: 16
  vars: {n: 64}
  flows:
    east: {by: [1, 0]}
    west: {by: [-1, 0]}
    south: {by: [0, 1]}
    north: {by: [0, -1]}
  programs:
    - steps:
        - together:
            - send: {flow: east, words: $n}
            - send: {flow: west, words: $n}
            - send: {flow: south, words: $n}
            - send: {flow: north, words: $n}
            - recv: {flow: east, words: $n}
            - recv: {flow: west, words: $n}
            - recv: {flow: south, words: $n}
            - recv: {flow: north, words: $n}

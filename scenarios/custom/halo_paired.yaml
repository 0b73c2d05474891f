# A halo exchange in which neighbors take turns: even PEs send while odd ones receive, and then the
# other way round. A PE has one transfer at a time.
x-steps:
  even-x: &even-x
    - send: {flow: east, words: $n}
    - recv: {flow: west, words: $n}
    - send: {flow: west, words: $n}
    - recv: {flow: east, words: $n}
  odd-x: &odd-x
    - recv: {flow: east, words: $n}
    - send: {flow: west, words: $n}
    - recv: {flow: west, words: $n}
    - send: {flow: east, words: $n}
  even-y: &even-y
    - send: {flow: south, words: $n}
    - recv: {flow: north, words: $n}
    - send: {flow: north, words: $n}
    - recv: {flow: south, words: $n}
  odd-y: &odd-y
    - recv: {flow: south, words: $n}
    - send: {flow: north, words: $n}
    - recv: {flow: north, words: $n}
    - send: {flow: south, words: $n}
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
    - {at: {x: even, y: even}, steps: [*even-x, *even-y]}
    - {at: {x: odd, y: even}, steps: [*odd-x, *even-y]}
    - {at: {x: even, y: odd}, steps: [*even-x, *odd-y]}
    - {at: {x: odd, y: odd}, steps: [*odd-x, *odd-y]}

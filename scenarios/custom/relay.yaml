# A store-and-forward relay along a row: each PE receives all n words, and then sends them on.
# The first PE reads its counter and sends, and the last receives and reads its counter.
machine: wse3-sim
kernel:
  name: custom
  width: 9
  height: 1
  vars: {n: 64}
  flows:
    next: {by: [1, 0]}
  programs:
    - at: {x: 0}
      steps:
        - timestamp
        - send: {flow: next, words: $n}
    - at: {x: "1..-2"}
      steps:
        - recv: {flow: next, words: $n}
        - send: {flow: next, words: $n}
    - at: {x: -1}
      steps:
        - recv: {flow: next, words: $n}
        - timestamp

# Ten words go along the top row and down the last column: 3 hops east and 2 south.
kernel:
  name: custom
  width: 4
  height: 3
  vars: {sent: 10, taken: 10, busy: 1}
  flows:
    corner: {from: [0, 0], to: [3, 2], color: 5}
  programs:
    - at: [0, 0]
      steps:
        - send: {flow: corner, words: $sent}
    - at: [3, 2]
      steps:
        - compute: {cycles: $busy}
        - recv: {flow: corner, words: $taken}

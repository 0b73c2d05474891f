# SUMMA, C = A B on 4 x 4 PEs that each hold b x b tiles. In round k, column k multicasts its tiles
# of A along the rows, row k its tiles of B along the columns, and every PE multiplies the two.
# A PE skips the send of a flow that it does not start, and the receive of one that it does.
x-multiply: &multiply
  repeat: {times: $tile, steps: [{compute: {op: fmacs, length: $b}}]}
kernel:
  name: custom
  width: 4
  height: 4
  vars: {b: 32, tile: $b * $b}
  flows:
    a0: {from: {x: 0}, along: row}
    a1: {from: {x: 1}, along: row}
    a2: {from: {x: 2}, along: row}
    a3: {from: {x: 3}, along: row}
    b0: {from: {y: 0}, along: column}
    b1: {from: {y: 1}, along: column}
    b2: {from: {y: 2}, along: column}
    b3: {from: {y: 3}, along: column}
  programs:
    - steps:
        - together:
            - send: {flow: a0, words: $tile}
            - recv: {flow: a0, words: $tile}
            - send: {flow: b0, words: $tile}
            - recv: {flow: b0, words: $tile}
        - *multiply
        - together:
            - send: {flow: a1, words: $tile}
            - recv: {flow: a1, words: $tile}
            - send: {flow: b1, words: $tile}
            - recv: {flow: b1, words: $tile}
        - *multiply
        - together:
            - send: {flow: a2, words: $tile}
            - recv: {flow: a2, words: $tile}
            - send: {flow: b2, words: $tile}
            - recv: {flow: b2, words: $tile}
        - *multiply
        - together:
            - send: {flow: a3, words: $tile}
            - recv: {flow: a3, words: $tile}
            - send: {flow: b3, words: $tile}
            - recv: {flow: b3, words: $tile}
        - *multiply
  host:
    - h2d: {words: 2 * $tile, nonblock: true}
    - launch: {nonblock: true}
    - d2h: {words: $tile}

# A tour of the custom kernel: a message passes down a row, and a reply comes home.
kernel:
  name: custom
  width: 4
  height: 1
  vars: {n: 64}                          # `$n` below; a sweep can vary kernel.vars.n
  flows:                                 # routed and colored automatically, unless `path` or `color` is given
    next: {by: [1, 0]}                   # every PE to the one east of it
    home: {from: [3, 0], to: [0, 0]}     # `to` may be a region, for multicast
  programs:                              # each runs once per `launch`
    - at: {x: 0}                         # a region: an index, "1..2", or -1 for the last; an axis left out is whole
      steps:
        - send: {flow: next, words: $n}
        - recv: {flow: home, words: 1}
    - at: {x: "1..2"}
      steps:
        - recv: {flow: next, words: $n}
        - together:                      # microthreads beside the main thread
            - send: {flow: next, words: $n}
            - compute: {op: fmacs, length: $n}
    - at: {x: -1}
      steps:
        - recv: {flow: next, words: $n}
        - repeat: {times: 3, steps: [{compute: {cycles: 100}}]}
        - send: {flow: home, words: 1}
  host:                                  # default: one launch
    - h2d: {words: 256, nonblock: true}  # words per PE; also `at`, `order`, `streaming`
    - launch
    - d2h: {words: 1}

# One PE sends n words. Its neighbor issues the receive `delay` cycles later, and adds a local
# vector. The time runs from the send's issue to the last add.
x-case:
  what: send and add 1 word, early receive, on wse3-sim
  published: 23
  unit: cycles
  source: luozoupi/FABRICA-CUDA2CSL-Optmization-Benchmark-and-Agentic-Framework@53ee6dd:studies/wse3-characterization/microbench/readiness/README.md
  group: wafer
  fitted: true
  bound: 5
  metric: marked_cycles
machine: wse3-sim
kernel:
  name: custom
  width: 2
  height: 1
  vars: {n: 1, delay: -15, lead: 100}
  flows:
    next: {by: [1, 0]}
  programs:
    - at: {x: 0}
      steps:
        - compute: {cycles: $lead}
        - mark
        - send: {flow: next, words: $n}
    - at: {x: 1}
      steps:
        - compute: {cycles: $lead + $delay - 2}  # the launch arrives 2 cycles later here
        - recv: {flow: next, words: $n}
        - compute: {op: fadds, length: $n}
        - mark

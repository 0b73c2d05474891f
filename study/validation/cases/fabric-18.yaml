# A store-and-forward relay along a row, from the first reading of a counter to the last.
x-case:
  what: relay of 64 words, 9 PEs, on wse3-sim
  published: 659
  unit: cycles
  source: luozoupi/FABRICA-CUDA2CSL-Optmization-Benchmark-and-Agentic-Framework@53ee6dd:studies/wse3-characterization/results/relay_fit.json
  group: wafer
  fitted: false
  bound: 2
  metric: marked_cycles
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
      steps: [timestamp, send: {flow: next, words: $n}]
    - at: {x: "1..-2"}
      steps: [recv: {flow: next, words: $n}, send: {flow: next, words: $n}]
    - at: {x: -1}
      steps: [recv: {flow: next, words: $n}, timestamp]

# The host streams n words to each PE while the PEs are busy. West buffers take the words meanwhile,
# and ceil(4 * n * width / 46 KiB) = 3 columns hold them all. kernel_cycles less `busy` is then only
# the time to drain them, one word a cycle along the row. With busy: 0, buffers gain nothing.
memcpy:
  west_buf: 3
kernel:
  name: custom
  width: 8
  height: 1
  vars: {n: 4096, busy: 1_000_000}
  programs:
    - steps:
        - compute: {cycles: $busy}
        - recv: {flow: host, words: $n}
  host:
    - launch: {nonblock: true}
    - h2d: {words: $n, order: col_major, streaming: true, nonblock: true}
sweep:
  memcpy.west_buf: [0, 1, 2, 3]
  kernel.vars.busy: [0, 1_000_000]

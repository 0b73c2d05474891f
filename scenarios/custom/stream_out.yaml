# Each PE streams n words to the host and then computes. East buffers take the words at the fabric's
# rate, so the PEs need not wait for the channel, and ceil(4 * n * width / 46 KiB) = 3 columns hold
# them all. kernel_cycles less `busy` is then only the time to fill them, one word a cycle.
memcpy:
  east_buf: 3
kernel:
  name: custom
  width: 8
  height: 1
  vars: {n: 4096, busy: 1_000_000}
  programs:
    - steps:
        - send: {flow: host, words: $n}
        - compute: {cycles: $busy}
  host:
    - launch: {nonblock: true}
    - d2h: {words: $n, order: col_major, streaming: true, nonblock: true}
sweep:
  memcpy.east_buf: [0, 1, 2, 3]
  kernel.vars.busy: [0, 1_000_000]
